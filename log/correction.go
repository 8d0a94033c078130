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

	// Entry is the entry as it stood. It is the line's body.
	Entry memory.Entry `json:"-"`
}

// CorrectionKind says what a correction does.
type CorrectionKind string

// The kinds of correction.
const (
	Pin     CorrectionKind = "pin"
	Unpin   CorrectionKind = "unpin"
	Retract CorrectionKind = "retract"
	Review  CorrectionKind = "review"
	Forget  CorrectionKind = "forget"
)

func (k CorrectionKind) known() bool {
	return k == Pin || k == Unpin || k == Retract || k == Review || k == Forget
}
