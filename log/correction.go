package log

import (
	"time"

	"github.com/mem-engine/mem/memory"
)

// Correction is a change that the user made to the memory.
type Correction struct {
	// Kind is the line's type.
	Kind CorrectionKind `json:"-"`
	// Target is the id of the entry that was corrected.
	Target string `json:"target,omitempty"`
	// Nodes are the nodes concerned.
	Nodes []memory.SHA `json:"nodes,omitempty"`
	Time  time.Time    `json:"time"`
	// Rows is the number of rows stored at a retraction. Only a later row can bring the entry back.
	Rows int `json:"rows,omitempty"`
	// Spared are the ids of entries that share a retracted entry's evidence, and stay.
	Spared []string `json:"spared,omitempty"`

	// Entry is the entry as it stood. It is the line's body.
	Entry memory.Entry `json:"-"`
}

// ID names the correction on every machine. It leaves the entry out, and so outlasts an erasure.
func (c *Correction) ID() memory.SHA {
	return memory.Digest("mem/correction-id/1", string(c.Kind), c.Target, c.Time.UTC().Format(time.RFC3339Nano), string(memory.DigestOf(c.Nodes)))
}

// CorrectionKind says what a correction does.
type CorrectionKind string

// The kinds of correction.
const (
	Pin     CorrectionKind = "pin"
	Unpin   CorrectionKind = "unpin"
	Retract CorrectionKind = "retract"
	Review  CorrectionKind = "review"
)

func (k CorrectionKind) known() bool {
	return k == Pin || k == Unpin || k == Retract || k == Review
}
