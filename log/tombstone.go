package log

import "github.com/mem-engine/mem/memory"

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
