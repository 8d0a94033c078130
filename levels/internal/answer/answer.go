// Package answer is the client that answers a question with no model. It quotes
// the passages that have most of the question's words, and nothing if none has enough.
package answer

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/memory"
)

const (
	maxEntries = 5
	quoteChars = 320
	// enough is the share of the question that a passage needs to count as
	// evidence, and ample the share at which there is no need to read on.
	enough, ample = 0.48, 0.75
	// rival is how near the best passage's worth another's must be to be given too.
	rival = 0.4
)

// Quoter finds the stretch of a text that has most of the question, and says
// what share of the question that is.
type Quoter interface {
	Quote(text string, limit int) (quote string, coverage float64)
}

// Bears reports whether a text has enough of the question to count as evidence.
func Bears(quoter Quoter, text string) bool {
	_, coverage := quoter.Quote(text, quoteChars)
	return coverage >= enough
}

// Client is a [loop.Client] for one run.
type Client struct {
	quoter   Quoter
	scores   map[memory.SHA]float64
	outdated []memory.Former
	found    []passage
}

type passage struct {
	memory.Entry
	coverage, worth float64
}

// New returns a client for the question that quoter holds. The scores are
// those that search gave the rows; a row without one is only context. Formers
// are the statements that the memory knows to be superseded: the row of one that
// bears on the question is not quoted.
func New(quoter Quoter, scores map[memory.SHA]float64, formers []memory.Former) *Client {
	outdated := slices.DeleteFunc(slices.Clone(formers), func(former memory.Former) bool { return !Bears(quoter, former.Text) })
	return &Client{quoter: quoter, scores: scores, outdated: outdated}
}

// Step adds the chunk's passages to the answer. It ends the run when one has
// ample of the question, or when reading on no longer changes the answer.
func (c *Client) Step(_ context.Context, req loop.Request) (loop.Reply, error) {
	for i := range req.Input.Rows {
		if p, ok := c.passageAt(req.Input.Rows, i); ok {
			c.add(p)
		}
	}
	var reply loop.Reply
	for _, p := range c.best() {
		reply.Entries = append(reply.Entries, p.Entry)
		reply.Exit = reply.Exit || p.coverage >= ample
	}
	reply.Update = !slices.EqualFunc(reply.Entries, req.Entries, func(a, b memory.Entry) bool {
		return a.Text == b.Text && slices.Equal(a.Evidence, b.Evidence)
	})
	reply.Exit = reply.Exit || len(reply.Entries) > 0 && !reply.Update
	return reply, nil
}

func (c *Client) passageAt(rows []memory.Row, i int) (passage, bool) {
	row := &rows[i]
	if c.scores[row.SHA] == 0 {
		return passage{}, false
	}
	quote, coverage := c.quoter.Quote(row.Text, quoteChars)
	p := passage{memory.Entry{Text: quote, Date: row.Time, Evidence: []memory.SHA{row.SHA}}, coverage, coverage * c.scores[row.SHA]}
	if coverage < enough || !onlyAsks(quote) {
		return p, coverage >= enough
	}
	// The question was put before, so what answers it is the reply.
	reply := replyTo(row, rows[i+1:])
	if reply == nil {
		return p, false
	}
	said, _ := c.quoter.Quote(reply.Text, quoteChars)
	p.Text, p.Date, p.Evidence = quote+" → "+said, reply.Time, []memory.SHA{reply.SHA, row.SHA}
	return p, true
}

// onlyAsks reports whether a quote is a question with no statement before it.
func onlyAsks(quote string) bool {
	return (strings.HasSuffix(quote, "?") || strings.HasSuffix(quote, "？")) && !strings.Contains(quote, ". ") && !strings.Contains(quote, "。")
}

// replyTo returns the other party's answer among the rows that follow, or nil.
func replyTo(asked *memory.Row, rows []memory.Row) *memory.Row {
	for i := range rows[:min(len(rows), 2)] {
		row := &rows[i]
		answers := row.Role == memory.RoleUser || row.Closing
		if answers && row.Role != asked.Role && row.Session == asked.Session && row.Line >= asked.Line {
			return row
		}
	}
	return nil
}

// add keeps a passage, unless it is out of date. Of two with the same text, the later stands.
func (c *Client) add(p passage) {
	if slices.ContainsFunc(c.outdated, func(former memory.Former) bool { return former.Row == p.Evidence[0] }) {
		return
	}
	at := slices.IndexFunc(c.found, func(other passage) bool { return other.Text == p.Text })
	if at < 0 {
		c.found = append(c.found, p)
	} else if p.Date.After(c.found[at].Date) {
		c.found[at].Entry = p.Entry
	}
}

// best returns the passages worth giving. Of those that cover the question
// equally, the latest comes first, being the likeliest still to hold.
func (c *Client) best() []passage {
	slices.SortStableFunc(c.found, func(a, b passage) int { return cmp.Compare(b.worth, a.worth) })
	var best []passage
	for _, p := range c.found {
		repeats := slices.ContainsFunc(best, func(b passage) bool { return b.Evidence[0] == p.Evidence[0] })
		if len(best) < maxEntries && p.worth >= rival*c.found[0].worth && !repeats {
			best = append(best, p)
		}
	}
	slices.SortStableFunc(best, func(a, b passage) int {
		return cmp.Or(cmp.Compare(math.Round(5*b.coverage), math.Round(5*a.coverage)), b.Date.Compare(a.Date))
	})
	return best
}
