// Package log is the append-only, hash-chained JSONL that holds everything mem
// knows. Each run is one file; the runs of one folder, a stream, are chained too.
//
// A line has a head, which the chain covers, and a body, which holds all of its
// free text and is bound to the head by a digest alone:
//
//	{"type":"node","seq":1,…,"body_sum":"…","sum":"…","body":{…}}
//
// So a body can be erased without changing any sum. The package takes no locks:
// the caller sees to it that a stream has one writer.
package log

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/mem-engine/mem/memory"
)

// Record is one line of a log. Exactly one of its pointers is set.
type Record struct {
	Run        *Run
	Row        *memory.Row
	Memory     *memory.Memory
	Turn       *Turn
	End        *End
	Correction *Correction
	Tombstone  *Tombstone

	// Erased says that the body is gone, and with it every field of free text.
	Erased bool
	// Offset and Size place the line, with its newline, in its file. They are
	// set when it is written or read.
	Offset int64
	Size   int
}

// Run is the first record of every file.
type Run struct {
	// Format, ID, Stream, After and AfterSum are filled in by [Create].
	Format int    `json:"format"`
	ID     string `json:"run_id"`
	Stream string `json:"stream"`
	// After and AfterSum are the id and the final sum of the stream's previous run.
	After    string     `json:"after,omitempty"`
	AfterSum memory.SHA `json:"after_sum,omitempty"`

	Level   memory.Level `json:"level"`
	QueryID string       `json:"query_id,omitempty"`
	// QuestionSum is the digest of Question.
	QuestionSum memory.SHA `json:"question_sum,omitempty"`
	// Engine is [Embedded] or [Model], for a run of the loop.
	Engine string `json:"engine,omitempty"`
	// Key is a digest of what was asked, by which a later run finds this one.
	Key      memory.SHA `json:"key,omitempty"`
	ExitGate bool       `json:"exit_gate,omitempty"`
	// Consumed says that a node's parents are all that the run has consumed.
	Consumed bool `json:"consumed,omitempty"`
	Budget   int  `json:"budget,omitempty"`
	// Start is the memory that the run starts from.
	Start memory.SHA `json:"start,omitempty"`
	// Inputs are the ids of the inputs that the run is to consume, in order.
	Inputs []memory.SHA `json:"inputs,omitempty"`
	// Rows says how the inputs of a standing query's run were made.
	Rows RowSet `json:"rows,omitzero"`
	// Carried counts the embedded client's runs that this one carries on from.
	Carried int `json:"carried,omitempty"`
	// Exclusions counts the retractions and tombstones that there were when it began.
	Exclusions int `json:"exclusions,omitempty"`
	// Disowned is the number of disowned rows that an embedded run and those it carries on from were not shown.
	Disowned int `json:"disowned,omitempty"`
	// Reads are the kinds of rows that its client was sent. Empty means all.
	Reads []memory.Kind `json:"reads,omitempty"`
	// Excerpts are, for a sieved set, all that its client was to be sent, by input.
	Excerpts [][]Excerpt `json:"excerpts,omitempty"`

	Question  string `json:"-"`
	ModelName string `json:"-"`
}

// The engines of a run.
const (
	Embedded = "embedded"
	Model    = "model"
)

// RowSet fixes the chunks of a run, so that another can finish it.
type RowSet struct {
	// The rows are those after From and up to To, counted from 1 in order of
	// ingest, less any that are older than Since.
	From  int       `json:"from"`
	To    int       `json:"to"`
	Since time.Time `json:"since,omitzero"`
	// SinceUpTo, unless it is zero, is the last row to which Since applies.
	SinceUpTo int `json:"since_up_to,omitempty"`
	// ByContent says that their order owes nothing to the order of ingest.
	ByContent bool `json:"by_content,omitempty"`
	// Future, unless it is zero, is the first of the rows' times that had not come
	// yet. The rows from then on are read as if they had none.
	Future time.Time `json:"future,omitzero"`
	// ChunkChars is the size of a chunk.
	ChunkChars int `json:"chunk_chars"`
	// Skip counts the chunks that unfinished runs have consumed already.
	Skip int `json:"skip,omitempty"`
	// Sieved says that the chunks are the run's Excerpts, and not whole rows.
	Sieved bool `json:"sieved,omitempty"`
}

// Excerpt is a part of a row.
type Excerpt struct {
	Row memory.SHA `json:"row"`
	// Spans are where its pieces start and end in the row's text, in bytes.
	Spans [][2]int `json:"spans"`
	// Repeats counts the sessions that said the same, if several did.
	Repeats int `json:"repeats,omitempty"`
}

// LastPassedOver returns the last row that the set leaves out if it is older than Since.
func (s RowSet) LastPassedOver() int { return cmp.Or(s.SinceUpTo, s.To) }

// PassesOver reports whether the set leaves out row n for its time.
func (s RowSet) PassesOver(n int, t time.Time) bool {
	return !t.IsZero() && t.Before(s.Since) && (s.SinceUpTo == 0 || n <= s.SinceUpTo)
}

// Turn records one step of the loop. It follows the node that it made, if any,
// and is what moves the run's position.
type Turn struct {
	Number int        `json:"turn"`
	Input  memory.SHA `json:"input"`
	Update bool       `json:"update"`
	Exit   bool       `json:"exit"`
	// Memory is the memory after the turn, with its size in entries and characters.
	Memory   memory.SHA   `json:"memory,omitempty"`
	Entries  int          `json:"entries"`
	Chars    int          `json:"chars"`
	Dropped  int          `json:"dropped,omitempty"`
	SetAside bool         `json:"set_aside,omitempty"`
	Usage    memory.Usage `json:"usage,omitzero"`
}

// End is the last record of a run.
type End struct {
	Reason Reason `json:"reason"`
	// Memory is the run's last memory.
	Memory memory.SHA `json:"memory,omitempty"`
	// Usage is what was spent outside the recorded turns, on one that failed.
	Usage memory.Usage `json:"usage,omitzero"`

	// Error says why the run failed.
	Error string `json:"-"`
	// State is whatever the next run needs besides the memory, as JSON.
	State json.RawMessage `json:"-"`
}

// Reason names the way that a run ended.
type Reason string

// The ways that a run ends.
const (
	Completed   Reason = "completed"   // it consumed every input
	ExitGate    Reason = "exit_gate"   // the exit gate fired
	BadReply    Reason = "bad_reply"   // the model gave no usable reply for the next input
	Failed      Reason = "failed"      // any other error
	Interrupted Reason = "interrupted" // it was cancelled, or its process died
)

// Done reports whether a run that ended so has a result.
func (r Reason) Done() bool { return r == Completed || r == ExitGate }
