package memory

import "time"

// Range is the session turns from Start up to, but not including, End. Turns
// count from 0.
type Range struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// Contains reports whether the turn is in the range.
func (r Range) Contains(turn int) bool { return r.Start <= turn && turn < r.End }

// Compacted is a range of turns and the summary that is loaded in its place.
type Compacted struct {
	Range
	Summary string `json:"summary"`
}

// Block is the result of a compaction: an overlay beside a session's untouched
// messages. In a session's newest block, every turn that the session then had is
// in exactly one range, and KeepCompacted spans all epochs.
type Block struct {
	// KeepFirst is loaded as it is.
	KeepFirst     *Range    `json:"keep_first,omitempty"`
	KeepCompacted Compacted `json:"keep_compacted"`
	// KeepRecent is loaded with its tool output cut.
	KeepRecent *Range    `json:"keep_recent,omitempty"`
	CreatedAt  time.Time `json:"created_at"`
	// Hash covers the turns up to the end of KeepCompacted. A session in which
	// they differ has been rewound, and the block is void.
	Hash SHA `json:"hash"`
}

// Turns returns the number of turns that the block accounts for.
func (b Block) Turns() int {
	if b.KeepRecent != nil {
		return b.KeepRecent.End
	}
	return b.KeepCompacted.End
}

// Superseded returns the block as history keeps it: with KeepCompacted alone.
func (b Block) Superseded() Block {
	b.KeepFirst, b.KeepRecent = nil, nil
	return b
}
