package transcript

import (
	"context"
	"errors"
	"fmt"

	"github.com/mem-engine/mem/internal/jsonscan"
)

// reader knows one JSON format.
type reader interface {
	// read tells the builder what one record holds.
	read(rec *record)
	// end is called after the last record.
	end()
}

// detect returns the reader for the format that v is a record of, or nil.
func detect(v jsonscan.Value, b *builder) reader {
	for item := range v.Items() {
		if item.Kind() != jsonscan.Object || isMessage(item) {
			break
		}
		if format := detect(item, b); format != nil {
			return gathered{format}
		}
	}
	switch {
	case isCodex(v):
		b.header.Format = FormatCodex
		return &codex{b: b}
	case isPi(v):
		b.header.Format = FormatPi
		return &pi{b: b}
	case isGemini(v):
		b.header.Format = FormatGemini
		return &gemini{b: b}
	case isOpencode(v):
		b.header.Format = FormatOpencode
		return &opencode{b: b}
	case isMessages(v):
		b.header.Format = FormatMessages
		return &messages{b: b}
	case isClaude(v):
		b.header.Format = FormatClaude
		return &claude{b: b, tree: newTree()}
	}
	return nil
}

// gathered reads records that were put into one array, as "jq --slurp" does.
type gathered struct{ reader }

func (g gathered) read(rec *record) {
	if rec.Kind() != jsonscan.Array {
		g.reader.read(rec)
	}
	for item := range rec.Items() {
		g.reader.read(&record{Value: item, line: rec.lineOf(item)})
	}
}

// detectWithin is how many records may come before one that gives the format away.
const detectWithin = 200

// readJSON reads a file of JSON records.
func readJSON(ctx context.Context, src *source, b *builder) error {
	var (
		stream = records{source: src}
		format reader
		cause  error // of the first record's not being understood
		rec    record
		err    error
	)
	for n := 0; !b.done() && (format != nil || n < detectWithin) && src.skipSpace(); n++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		b.held += recordWeight
		if rec, err = stream.next(); err == nil && format == nil {
			if format = detect(rec.Value, b); format == nil {
				err = notATranscript(rec.Value)
			}
		}
		if err == nil {
			format.read(&rec)
			continue
		}
		if cause == nil {
			cause = fmt.Errorf("line %d: %w", rec.line, err)
		}
		if !errors.Is(err, errHalfWritten) {
			b.skip(rec.line, err.Error())
		}
	}
	if err := src.failure(); err != nil {
		return err
	}
	switch {
	case format != nil:
		format.end()
		return nil
	case errors.Is(cause, errTooLong), errors.Is(cause, jsonscan.ErrTooDeep), errors.Is(cause, jsonscan.ErrTooLarge):
		return cause
	}
	return fmt.Errorf("%w: %w", ErrUnknownFormat, cause)
}

// notATranscript says what v is instead, as far as that is known.
func notATranscript(v jsonscan.Value) error {
	switch {
	case v.Head().Get("mapping").Exists(), v.Get("mapping").Exists() && v.Get("current_node").Exists():
		return errors.New("a ChatGPT export, which mem does not read")
	case v.Get("type").Is("session.start"):
		return errors.New("a Copilot CLI session, which mem does not read")
	}
	return errors.New("JSON that is no transcript")
}
