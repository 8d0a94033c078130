package levels

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/internal/transcript"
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

// nothingUsable returns the error for an ingest that met no row. Problems name their own causes.
func (in *Ingested) nothingUsable() error {
	switch {
	case in.Files > 0:
		return fmt.Errorf("%w: found %s, empty or with no message", ErrNothingUsable, text.Count(in.Files, "file"))
	case in.Skipped == 0:
		return fmt.Errorf("%w: found no transcript or document", ErrNothingUsable)
	}
	return ErrNothingUsable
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
