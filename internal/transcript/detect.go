package transcript

import (
	"context"
	"errors"
	"fmt"

	"github.com/mem-engine/mem/internal/jsonscan"
)

// Reader knows one JSON format.
type Reader interface {
	// Read tells the builder what one record holds.
	Read(rec *Record)
	// End is called after the last record.
	End()
}

// detect returns the reader for the format that v is a record of, or nil.
func detect(v jsonscan.Value, b *Builder) Reader {
	for item := range v.Items() {
		if item.Kind() != jsonscan.Object || isMessage(item) {
			break
		}
		if format := detect(item, b); format != nil {
			return gathered{format}
		}
	}
	for _, f := range b.formats.Hosts {
		if f.IsRecord != nil && f.IsRecord(v) {
			b.Header.Format = f.Name
			return f.NewReader(b)
		}
	}
	if !IsMessages(v) {
		return nil
	}
	b.Header.Format = FormatMessages
	return &messages{b: b}
}

// gathered reads records that were put into one array, as "jq --slurp" does.
type gathered struct{ Reader }

func (g gathered) Read(rec *Record) {
	if rec.Kind() != jsonscan.Array {
		g.Reader.Read(rec)
	}
	for item := range rec.Items() {
		g.Reader.Read(&Record{Value: item, Line: rec.LineOf(item)})
	}
}

// detectWithin is how many records may come before one that gives the format away.
const detectWithin = 200

// readJSON reads a file of JSON records.
func readJSON(ctx context.Context, src *source, b *Builder) error {
	var (
		stream = records{source: src}
		format Reader
		cause  error // of the first record's not being understood
		rec    Record
		err    error
	)
	for n := 0; !b.Done() && (format != nil || n < detectWithin) && src.skipSpace(); n++ {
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
			format.Read(&rec)
			continue
		}
		if cause == nil {
			cause = fmt.Errorf("line %d: %w", rec.Line, err)
		}
		if b.unfinished = errors.Is(err, errHalfWritten); !b.unfinished {
			b.Skip(rec.Line, err.Error())
		}
	}
	if err := src.failure(); err != nil {
		return err
	}
	switch {
	case format != nil:
		format.End()
		return nil
	case errors.Is(cause, errTooLong), errors.Is(cause, jsonscan.ErrTooDeep), errors.Is(cause, jsonscan.ErrTooLarge):
		return cause
	}
	return fmt.Errorf("%w: %w", ErrUnknownFormat, cause)
}

// notATranscript says what v is instead, as far as that is known.
func notATranscript(v jsonscan.Value) error {
	if v.Head().Get("mapping").Exists() || v.Get("mapping").Exists() && v.Get("current_node").Exists() {
		return errors.New("a ChatGPT export, which mem does not read")
	}
	return errors.New("JSON that is no transcript")
}
