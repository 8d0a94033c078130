// Package compact keeps a long conversation inside a model's window.
//
// An agent calls [Compact] between turns with all its messages and the [State]
// from the call before, and sends its model the messages that come back. The
// agent's own list is never changed: a compaction is a [memory.Block] beside it,
// which keeps the first and the latest turns and loads a summary in place of
// those between.
//
// Each compaction reads only the turns that no earlier one covered, an epoch.
// The epoch is summarised into level 1 memories, and those are merged into the
// standing level 2 summary, both by [loop.RunLoop]. So neither the summary nor
// the cost of making it grows with the session's age. With no model, the summary
// is made of quotes that code selects.
//
// Secrets are redacted from whatever is sent to a model or kept in the state.
// The package builds without cgo, and touches no disk unless its [Recorder] does.
package compact
