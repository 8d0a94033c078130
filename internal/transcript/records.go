package transcript

import (
	"bytes"
	"errors"

	"github.com/mem-engine/mem/internal/jsonscan"
)

// Record is a top-level JSON value. It is valid until the next is read.
type Record struct {
	jsonscan.Value
	Line    int // of the value at offset counted
	counted int
}

// LineOf returns the line on which v, a part of the record, starts. Calls must
// come in document order.
func (r *Record) LineOf(v jsonscan.Value) int {
	if to := v.Offset() - r.Offset(); to > r.counted {
		r.Line += bytes.Count(r.Raw()[r.counted:to], []byte{'\n'})
		r.counted = to
	}
	return r.Line
}

// errHalfWritten is for a last record that its writer has not finished.
var errHalfWritten = errors.New("the file ends in the middle of its JSON")

// records reads a stream of JSON values: one a line, several a line, or each
// over many lines.
type records struct {
	*source
	// wasted counts the bytes parsed in vain in the hope that a broken line went
	// on below. Bounding it keeps reading linear in time.
	wasted int
}

// next reads the record that the unconsumed data starts with. If there is none
// to be had there, it says why, and moves on to where the next may start.
func (s *records) next() (Record, error) {
	rec := Record{Line: s.line}
	line, ended := s.peekLine()
	if len(line) >= maxRecord {
		s.skipLine()
		return rec, errTooLong
	}
	v, end, err := s.parser.ParseFirst(line)
	switch truncated := errors.Is(err, jsonscan.ErrTruncated); {
	case err == nil && v.Kind() < jsonscan.Array:
		err = jsonscan.ErrSyntax // a line of text that starts with a number or a quote
	case err == nil:
		s.data = s.data[end:]
		rec.Value = v
		return rec, nil
	case truncated && !ended:
		err = errHalfWritten
	case truncated && s.wasted < maxRecord && mayGoOn(line):
		return s.spanning()
	}
	s.skipLine()
	return rec, err
}

// mayGoOn reports whether an unfinished line can be the first of a pretty-printed value.
func mayGoOn(line []byte) bool {
	line = bytes.TrimSpace(line)
	return len(line) > 0 && bytes.IndexByte([]byte(`{[,:]}`), line[len(line)-1]) >= 0
}

// spanning reads a value that goes on past its first line.
func (s *records) spanning() (Record, error) {
	rec := Record{Line: s.line}
	v, end, err := s.parser.ParseFirst(s.data)
	for errors.Is(err, jsonscan.ErrTruncated) && s.fill() {
		v, end, err = s.parser.ParseFirst(s.data)
	}
	if err == nil {
		s.consume(end)
		rec.Value = v
		return rec, nil
	}
	s.wasted += end
	truncated, full := errors.Is(err, jsonscan.ErrTruncated), len(s.data) >= maxRecord
	// A fault is named by its own line, unless that line starts the next record.
	if start := bytes.LastIndexByte(s.data[:end], '\n') + 1; !truncated && s.data[start] != '{' {
		rec.Line += bytes.Count(s.data[:end], []byte{'\n'})
	}
	more := s.skipToObject()
	switch {
	case truncated && full:
		err = errTooLong
	case truncated && !more:
		err = errHalfWritten
	}
	return rec, err
}

// skipToObject moves to the next line that starts with a brace, passing over the
// indented insides of a broken value. It reports whether there is such a line.
func (s *records) skipToObject() bool {
	for s.skipLine(); len(s.data) > 0 || s.fill(); s.skipLine() {
		if s.data[0] == '{' {
			return true
		}
	}
	return false
}
