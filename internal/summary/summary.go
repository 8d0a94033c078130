// Package summary summarises a session with no model. It quotes and never
// invents: the user's instructions, each request with how it ended, the plan,
// what was decided, what failed, and where the work stands.
//
// A summary is a list of entries, each with its section as its Topic. Within a
// section they are in the order of the session, so an entry's age is its place
// and two summaries merge without the rows that they were made from.
package summary

import (
	"context"
	"slices"
	"strings"

	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/memory"
)

// The topics of a summary's entries. Prose that a model wrote has none.
const (
	// The dialogue. These three are in one order together.
	topicRequest  = "request"
	topicFollowUp = "follow-up" // said while the agent was working on a request
	topicOutcome  = "outcome"   // the agent's report on what comes before it

	topicRule     = "rule" // an instruction that stands
	topicWish     = "wish" // one that may
	topicPlan     = "plan" // the plan that the user approved
	topicTodo     = "todo" // the agent's own list
	topicBranch   = "branch"
	topicProgress = "progress" // the agent's words on an unanswered request
	topicStep     = "step"     // its latest calls
	topicDecision = "decision" // a choice, a cause or a trap
	topicPutOff   = "put-off"
	topicFailure  = "failure" // what failed when last tried
	topicSetback  = "setback" // what failed or was refused before that, and what the agent made of it
	topicCommand  = "command"
	topicRead     = "read" // the files that it looked at last
	topicNote     = "note" // a line of a summary that something else wrote
)

func isRequest(e memory.Entry) bool  { return e.Topic == topicRequest }
func fromUser(e memory.Entry) bool   { return e.Topic == topicRequest || e.Topic == topicFollowUp }
func inDialogue(e memory.Entry) bool { return fromUser(e) || e.Topic == topicOutcome }

// isStatement reports whether an entry is a sentence that is shown only if its message is not.
func isStatement(e memory.Entry) bool {
	return e.Topic == topicWish || e.Topic == topicDecision || e.Topic == topicPutOff
}

// liveFrom returns the place of the latest request, or 0 if there is none.
func liveFrom(entries []memory.Entry) int {
	for i, e := range slices.Backward(entries) {
		if isRequest(e) {
			return i
		}
	}
	return 0
}

// Client is the [loop.Client] of both levels: it summarises rows, and merges summaries.
type Client struct {
	// Opening holds the rows of the session's first turns, which are kept whole.
	// The summary must still say what became of the requests in them.
	Opening []memory.Row
	// Inherited is a summary, in any form, of what came before everything else.
	Inherited string
}

// Step folds the input into the memory. The candidate is within the budget.
func (c Client) Step(_ context.Context, req loop.Request) (loop.Reply, error) {
	entries := Merge(Parse(c.Inherited), req.Entries)
	if rows := req.Input.Rows; len(rows) > 0 {
		opening := slices.Clone(c.Opening)
		for i := range opening {
			opening[i].SHA = "" // not an input, and so not evidence
		}
		entries = Merge(entries, Read(append(opening, rows...), req.Budget))
	}
	for _, m := range req.Input.Memories {
		entries = Fit(Merge(entries, m.Entries), req.Budget)
	}
	return loop.Reply{Update: true, Entries: Fit(entries, req.Budget)}, nil
}

// Merge returns the entries of two summaries, less those of the earlier that the
// later makes stale. Prose is taken apart into entries first.
func Merge(earlier, later []memory.Entry) []memory.Entry {
	earlier, later = structured(earlier), structured(later)
	has, keys := map[string]bool{}, map[string]bool{}
	for _, e := range later {
		has[e.Topic], keys[key(e)] = true, true
	}
	if has[topicRequest] || has[topicFollowUp] || has[topicOutcome] {
		earlier = turnEnded(earlier)
	}
	earlier = slices.DeleteFunc(earlier, func(e memory.Entry) bool {
		switch e.Topic {
		case topicStep:
			return has[topicStep] || has[topicProgress]
		case topicPlan, topicTodo, topicRead, topicBranch:
			return has[e.Topic]
		}
		k := key(e)
		return k != "" && keys[k]
	})
	return append(earlier, later...)
}

// key is the same for two entries of which the later replaces the earlier, and
// empty for one that nothing replaces.
func key(e memory.Entry) string {
	switch e.Topic {
	case topicFailure, topicCommand:
		if subject, _, ok := strings.Cut(e.Text, "` "); ok {
			return subject
		}
		return e.Text
	case topicDecision, topicNote:
		return strings.ToLower(e.Text)
	}
	return ""
}

// IsProse reports whether any of the entries is a model's.
func IsProse(entries []memory.Entry) bool {
	return slices.ContainsFunc(entries, func(e memory.Entry) bool { return e.Topic == "" })
}

// structured returns a copy of the entries in which each has a topic.
func structured(entries []memory.Entry) []memory.Entry {
	out := make([]memory.Entry, 0, len(entries))
	for _, e := range entries {
		if e.Topic == "" {
			out = append(out, Parse(e.Text)...)
		} else {
			out = append(out, e)
		}
	}
	return out
}

// quoting returns an entry that rests on the row.
func quoting(row *memory.Row, topic, text string) memory.Entry {
	e := memory.Entry{Topic: topic, Text: text, Date: row.Time, Evidence: []memory.SHA{}}
	cite(&e, row)
	return e
}

// cite adds a row to an entry's evidence.
func cite(e *memory.Entry, row *memory.Row) {
	if row.SHA != "" && !slices.Contains(e.Evidence, row.SHA) {
		e.Evidence = append(slices.Clip(e.Evidence), row.SHA)
	}
}
