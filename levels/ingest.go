package levels

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/mem-engine/mem/levels/internal/transcript"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// Ingested is what an ingest read.
type Ingested struct {
	// Files counts the files in a known format, changed or not.
	Files int `json:"files"`
	// Rows counts the rows that were new.
	Rows int `json:"rows"`
	// Skipped counts the files, lines and records that could not be read, and
	// Problems names them.
	Skipped  int       `json:"skipped"`
	Problems []Problem `json:"problems"`
}

// Problem is something that an ingest passed over.
type Problem struct {
	Source string `json:"source"`
	// Line is the first at which it occurs, or 0 for a whole file.
	Line   int    `json:"line"`
	Reason string `json:"reason"`
	Count  int    `json:"count"`
}

// Ingest stores the rows of files and folders that are not stored yet. What it
// cannot read is named in the result, and the rest is read; if no file holds a
// message, the error is [ErrNothingUsable].
func (p *Project) Ingest(ctx context.Context, paths ...string) (Ingested, error) {
	sources, problems := fileSources(paths)
	return p.ingestSources(ctx, sources, problems)
}

// ingestSources is Ingest for any sources. The problems are those met in finding them.
func (p *Project) ingestSources(ctx context.Context, sources []source, problems []Problem) (result Ingested, err error) {
	result.Problems = []Problem{}
	for _, problem := range problems {
		result.skip(problem)
	}
	sink, err := p.openSink(ctx)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, sink.close()) }()
	marks, err := p.Store.FileMarks()
	if err != nil {
		return result, err
	}

	usable := false
	var changed []source
	for _, src := range sources {
		var known outcome
		if mark := marks[src.path]; src.stamp != "" && mark.Stamp == src.stamp && json.Unmarshal(mark.Outcome, &known) == nil {
			usable = result.add(src.path, known) || usable
		} else {
			changed = append(changed, src)
		}
	}

	var fresh []store.FileMark
	done := 0
	for read := range readAhead(ctx, changed) {
		p.report("ingest", done, len(changed))
		done++
		if err := errors.Join(ctx.Err(), sink.add(read.file.Rows)); err != nil {
			return result, err
		}
		seen := outcomeOf(read.file, read.err)
		usable = result.add(read.path, seen) || usable
		// Permissions and the like can be mended without changing a file's stamp.
		if read.stamp != "" && (read.err == nil || errors.Is(read.err, transcript.ErrUnknownFormat)) {
			encoded, _ := json.Marshal(seen) // strings and numbers cannot fail
			fresh = append(fresh, store.FileMark{Path: read.path, Stamp: read.stamp, Outcome: encoded})
		}
	}
	if !usable {
		return result, ErrNothingUsable
	}
	if result.Rows, err = sink.finish(); err != nil {
		return result, err
	}
	return result, p.markFiles(fresh)
}

// markFiles saves the marks, except those that would put a forgotten text back in the index.
func (p *Project) markFiles(marks []store.FileMark) error {
	if len(marks) == 0 {
		return nil
	}
	forgotten, err := p.forgottenTexts()
	if err != nil {
		return err
	}
	return p.Store.MarkFiles(slices.DeleteFunc(marks, func(m store.FileMark) bool {
		return forgotten.In(m.Path, string(m.Outcome))
	}))
}

// storeRows adds rows that come from no file, and returns how many were new.
func (p *Project) storeRows(ctx context.Context, rows []memory.Row) (added int, err error) {
	sink, err := p.openSink(ctx)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, sink.close()) }()
	if err := sink.add(rows); err != nil {
		return 0, err
	}
	return sink.finish()
}

// outcome is what reading a source gave, besides its rows.
type outcome struct {
	Rows  int               `json:"rows,omitempty"`
	Skips []transcript.Skip `json:"skips,omitempty"`
	Error string            `json:"error,omitempty"`
}

func outcomeOf(file transcript.File, err error) outcome {
	o := outcome{Rows: len(file.Rows), Skips: file.Skips}
	if err != nil {
		o.Error = problemOf(err).Reason
	}
	return o
}

// add counts a source, and reports whether it holds any row.
func (in *Ingested) add(path string, o outcome) (usable bool) {
	if o.Error == "" || o.Rows > 0 {
		in.Files++
	}
	if o.Error != "" {
		in.skip(Problem{Source: path, Reason: o.Error, Count: 1})
	}
	for _, skip := range o.Skips {
		in.skip(Problem{path, skip.Line, skip.Reason, skip.Count})
	}
	return o.Rows > 0
}

func (in *Ingested) skip(problem Problem) {
	in.Skipped += problem.Count
	in.Problems = append(in.Problems, problem)
}

// problemOf takes the path out of an error that has one.
func problemOf(err error) Problem {
	if pathErr := new(fs.PathError); errors.As(err, &pathErr) {
		return Problem{Source: pathErr.Path, Reason: pathErr.Err.Error(), Count: 1}
	}
	return Problem{Reason: err.Error(), Count: 1}
}

// String returns the problem as one line.
func (p Problem) String() string {
	line := p.Reason
	switch {
	case p.Line > 0:
		line = fmt.Sprintf("%s:%d: %s", p.Source, p.Line, line)
	case p.Source != "":
		line = p.Source + ": " + line
	}
	if p.Count > 1 {
		line += fmt.Sprintf(" (%d times)", p.Count)
	}
	return line
}
