package log

import (
	"time"

	"github.com/mem-engine/mem/memory"
)

// Tombstone says what is to be erased. It holds none of it, and has no body. It
// is logged first, and its run ends once the erasing is done.
type Tombstone struct {
	// Subject is a digest of the session or source that was named, if one was.
	Subject memory.SHA `json:"subject,omitempty"`
	// Rows lose their bodies, and are never stored again.
	Rows []memory.SHA `json:"rows"`
	// Runs, by id, lose every body. That voids them, unless they are corrections.
	Runs []string `json:"runs"`
	// Marks recognise a text that is never to be stored again.
	Marks []Mark `json:"marks,omitempty"`
	// Sessions are those that were named, of which another machine may hold more rows.
	Sessions []SessionMark `json:"sessions,omitempty"`
}

// SessionMark recognises what a session held when it was forgotten.
type SessionMark struct {
	Digest memory.SHA `json:"digest"`
	Until  time.Time  `json:"until"`
}

// MarkSession returns the mark of a session that is forgotten at the given time.
func MarkSession(id string, until time.Time) SessionMark {
	return SessionMark{memory.Digest("mem/forgotten-session/1", id), until.UTC()}
}

// Covers reports whether the mark is of the session with that id, and of a time no earlier than t.
func (m SessionMark) Covers(id string, t time.Time) bool {
	return !t.After(m.Until) && m.Digest == MarkSession(id, t).Digest
}

// Mark recognises one text, in lower case and with single spaces. It gives away
// the length and confirms a guess, as anything that can recognise a text must.
type Mark struct {
	Length int `json:"length"`
	// Check is a few bits of a rolling hash: enough to pass over nearly every
	// place in a row without computing Digest.
	Check  uint32     `json:"check"`
	Salt   string     `json:"salt"`
	Digest memory.SHA `json:"digest"`
}
