// Package answer judges how well a text answers a question, with no model, for
// `ask` and for a user's own standing queries. Its [Client] quotes the passages
// that have most of the question's words or meaning, and nothing if none has enough.
package answer

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/memory"
)

const (
	maxEntries = 5
	// Enough is the share of the question that a passage needs to count as evidence.
	Enough = 0.55
	// Ample is the share at which there is no need to read on.
	Ample = 0.75
	// rival is how near the best passage's worth another's must be to be given too.
	rival = 0.4
)

// Matcher compares texts with the question.
type Matcher interface {
	// Quote returns the stretch of a text that has most of the question.
	Quote(text string, limit int) string
	// Score says how well a text matches, on the scale of [Hit.Score].
	Score(text string) float64
	// Coverage returns the share of the question that a text has, from 0 to 1.
	Coverage(text string) float64
	// Closeness returns what [Hit.Closeness] is for the text of an entry.
	Closeness(text string) float64
}

// Hit is what search knows of a row.
type Hit struct {
	Score float64
	// Passage is the part that is closest in meaning to the question, and Closeness
	// is from 0 to 1. They are zero in a search by words alone.
	Passage   string
	Closeness float64
}

// Bears reports whether an entry's text has enough of the question to count as evidence.
func Bears(matcher Matcher, text string) bool {
	return share(matcher.Coverage(text), matcher.Closeness(text)) >= Enough
}

// share returns how much of the question a text has, in its words or in its meaning.
func share(coverage, closeness float64) float64 {
	return max(coverage, min(1.25*closeness+0.3*coverage, 1))
}

// Client is a [loop.Client] for one run.
type Client struct {
	Question string
	Matcher  Matcher
	// Hits are the rows that search found. Any other is only context.
	Hits map[memory.SHA]Hit
	// Known are the entries of the project's memories that bear on the question.
	// Each speaks for its best row, and what it replaced is not quoted.
	Known []memory.Entry

	found []passage
}

// ByMeaning reports whether any hit was found by meaning. The same rows then make another answer.
func (c *Client) ByMeaning() bool {
	for _, hit := range c.Hits {
		if hit.Passage != "" {
			return true
		}
	}
	return false
}

// Step adds the chunk's passages to the answer. It ends the run when one has
// ample of the question, or when reading on no longer changes the answer.
func (c *Client) Step(_ context.Context, req loop.Request) (loop.Reply, error) {
	for i := range req.Input.Rows {
		if p := c.passageAt(req.Input.Rows, i); p.coverage >= Enough {
			c.add(p)
		}
	}
	var reply loop.Reply
	for _, p := range c.best() {
		reply.Entries = append(reply.Entries, p.Entry)
		reply.Exit = reply.Exit || p.coverage >= Ample
	}
	reply.Update = req.ChangedBy(reply.Entries)
	reply.Exit = reply.Exit || len(reply.Entries) > 0 && !reply.Update
	return reply, nil
}

// add keeps a passage. Of two with the same text, the later stands.
func (c *Client) add(p passage) {
	at := slices.IndexFunc(c.found, func(other passage) bool { return other.Text == p.Text })
	if at < 0 {
		c.found = append(c.found, p)
	} else if p.Date.After(c.found[at].Date) {
		c.found[at].Entry = p.Entry
	}
}

// best returns the passages worth giving. Of those that are worth about the
// same, the latest comes first, being the likeliest still to hold.
func (c *Client) best() []passage {
	slices.SortStableFunc(c.found, func(a, b passage) int { return cmp.Compare(b.worth, a.worth) })
	var best []passage
	for _, p := range c.found {
		repeats := slices.ContainsFunc(best, func(b passage) bool { return b.Evidence[0] == p.Evidence[0] })
		if len(best) < maxEntries && p.worth >= rival*c.found[0].worth && !repeats {
			best = append(best, p)
		}
	}
	tier := func(p passage) float64 { return math.Floor(4 * (1 - p.worth/c.found[0].worth)) }
	slices.SortStableFunc(best, func(a, b passage) int {
		return cmp.Or(cmp.Compare(tier(a), tier(b)), b.Date.Compare(a.Date))
	})
	return best
}
