package ledger

import (
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// AppendBinary appends the ledger's saved form. That has all that was derived from the
// statements' texts, since every update loads it, and parsing them again takes far longer.
func (l *Ledger) AppendBinary(data []byte) ([]byte, error) {
	c := codec{data: slices.Grow(data, 512*len(l.Statements))}
	c.ledger(l)
	return c.data, c.err
}

// UnmarshalBinary restores a saved ledger.
func (l *Ledger) UnmarshalBinary(data []byte) error {
	*l = Ledger{}
	c := codec{data: data, text: string(data), loading: true}
	c.ledger(l)
	return c.err
}

// codec either appends values to its data or loads them from it, so that one list of fields serves both.
type codec struct {
	data    []byte
	loading bool
	err     error
	// The texts and terms that are loaded are cut from text, a copy of the data, and from room.
	text string
	room prose.Terms
}

func (c *codec) ledger(l *Ledger) {
	numbers(c, &l.Class)
	numbers(c, &l.Limit, &l.Messages)
	c.float(&l.Bar)
	list(c, &l.Statements, func(s **Statement) {
		if c.loading {
			*s = &Statement{meaning: &prose.Meaning{}}
		}
		c.statement(*s)
	})
	ids := slices.Sorted(maps.Keys(l.Sessions))
	list(c, &ids, func(id *SessionID) {
		numbers(c, id)
		if c.loading && l.Sessions == nil {
			l.Sessions = map[SessionID]*session{}
		}
		if c.loading {
			l.Sessions[*id] = &session{}
		}
		at := l.Sessions[*id]
		numbers(c, &at.Turns, &at.Edits, &at.TurnEdits, &at.TurnFailures, &at.Since, &at.Before)
		numbers(c, &at.Prompted, &at.Previous)
		c.flags(&at.ByAgent, &at.Noted)
		texts(c, &at.Folder)
	})
	list(c, (*[]removal)(&l.Removed), func(r *removal) { numbers(c, &r.Name); c.time(&r.Time) })
	list(c, &l.Reports, func(r *report) { c.terms(&r.Terms); c.time(&r.Time) })
}

func (c *codec) statement(s *Statement) {
	m := s.meaning
	texts(c, &s.Text, &s.Scope, &m.Naming.Part, &m.Naming.Value)
	texts(c, &s.Row, &s.Context)
	numbers(c, &s.Index, &s.N, &s.Turn, &s.Edits)
	numbers(c, &s.mask)
	numbers(c, &s.Session)
	numbers(c, &s.Voice)
	numbers(c, &s.Class)
	numbers(c, &s.Setting)
	numbers(c, &m.Naming.Of)
	c.flags(&s.Unfit, &s.Sure, &s.Foreign, &s.news, &m.Changed, &m.Dropped, &m.Diagnoses, &m.TestsFail, &m.Passing)
	c.terms(&s.terms, &m.Terms, &m.For, &m.Against, &m.Values, &m.Frame, &m.Numbers, &m.Subject, &m.Object, &m.Purpose)
	c.time(&s.Time)
	c.float(&s.Weight)
	c.fixed(s.Signs[:ownSigns]) // the rest are worked out again
	list(c, &s.names, func(name *string) { texts(c, name) })
	list(c, &s.Replaces, func(f *memory.Former) { texts(c, &f.Text); texts(c, &f.Row); c.time(&f.Date) })
}

// take returns the next n bytes to load, or none if there are not so many.
func (c *codec) take(n int) (taken []byte) {
	if n < 0 || n > len(c.data) {
		c.data, c.err, n = nil, errors.New("the ledger is cut short"), 0
	}
	taken, c.data = c.data[:n], c.data[n:]
	return taken
}

// number saves n and returns it, or returns the number that it loads.
func (c *codec) number(n uint64) uint64 {
	if !c.loading {
		c.data = binary.AppendUvarint(c.data, n)
		return n
	}
	n, size := binary.Uvarint(c.data)
	c.take(max(size, 1))
	return n
}

// length is number for a count of things that take at least a byte each.
func (c *codec) length(n int) int {
	if n = int(c.number(uint64(n))); c.loading && (n < 0 || n > len(c.data)) {
		return len(c.take(n))
	}
	return n
}

// set stores what was loaded. Saving must write nothing, since ledgers share their meanings.
func set[T any](c *codec, field *T, value T) {
	if c.loading {
		*field = value
	}
}

func numbers[N ~int | ~uint8 | ~uint32 | ~uint64](c *codec, values ...*N) {
	for _, n := range values {
		set(c, n, N(c.number(uint64(*n))))
	}
}

func (c *codec) float(f *float32) {
	set(c, f, math.Float32frombits(uint32(c.number(uint64(math.Float32bits(*f))))))
}

func (c *codec) flags(values ...*bool) {
	for _, b := range values {
		set(c, b, c.number(uint64(ofBool(*b))) != 0)
	}
}

func (c *codec) fixed(b []byte) {
	if c.loading {
		copy(b, c.take(len(b)))
	} else {
		c.data = append(c.data, b...)
	}
}

func texts[S ~string](c *codec, values ...*S) {
	for _, s := range values {
		if n := c.length(len(*s)); c.loading {
			*s = S(c.text[len(c.text)-len(c.data):][:n])
			c.take(n)
		} else {
			c.data = append(c.data, *s...)
		}
	}
}

func (c *codec) time(t *time.Time) {
	var buffer [16]byte
	if c.loading {
		c.err = errors.Join(c.err, t.UnmarshalBinary(c.take(c.length(0))))
		return
	}
	b, err := t.AppendBinary(buffer[:0])
	c.length(len(b))
	c.data, c.err = append(c.data, b...), errors.Join(c.err, err)
}

func (c *codec) terms(sets ...*prose.Terms) {
	for _, set := range sets {
		if n := c.length(len(*set)); !c.loading {
			for _, term := range *set {
				c.data = binary.LittleEndian.AppendUint32(c.data, uint32(term))
			}
		} else if n > 0 {
			if cap(c.room) < n {
				c.room = make(prose.Terms, 0, max(n, 2048))
			}
			for b := c.take(4 * n); len(b) > 0; b = b[4:] {
				c.room = append(c.room, prose.Term(binary.LittleEndian.Uint32(b)))
			}
			*set, c.room = slices.Clip(c.room), c.room[len(c.room):]
		}
	}
}

func list[T any](c *codec, values *[]T, each func(*T)) {
	if n := c.length(len(*values)); c.loading && n > 0 {
		*values = make([]T, n)
	}
	for i := range *values {
		each(&(*values)[i])
	}
}
