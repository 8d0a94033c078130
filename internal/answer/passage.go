package answer

import (
	"math"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

const quoteChars = 320

// What a passage's wording multiplies its worth by.
const (
	announces = 0.4 // it says what the agent is about to do, not what it found
	explains  = 1.4 // the question asks why, and it gives a reason
)

// recurs is what an entry of the memory gains each time that its sessions double.
const recurs = 0.1

// passage is a candidate for the answer.
type passage struct {
	memory.Entry
	// coverage is the share of the question that it has, and worth orders passages.
	coverage, worth float64
}

// passageAt returns what a row has to say to the question, or the zero passage.
func (c *Client) passageAt(rows []memory.Row, i int) passage {
	row := &rows[i]
	hit := c.Hits[row.SHA]
	if hit.Score == 0 || c.outdated(row.SHA) {
		return passage{}
	}
	p := passage{Entry: memory.Entry{Date: row.Time, Evidence: []memory.SHA{row.SHA}}}
	if at := slices.IndexFunc(c.Known, func(e memory.Entry) bool { return e.Evidence[0] == row.SHA }); at >= 0 {
		known := c.Known[at]
		p.Text, p.Date, p.coverage = known.Text, known.Date, share(c.Matcher.Coverage(known.Text), c.Matcher.Closeness(known.Text))
		p.worth = hit.Score * p.coverage * (1 + recurs*math.Log2(float64(max(known.Sessions, 1))))
		return p
	}

	p.Text = c.quote(row)
	// A word that the quote lacks counts for half if its surroundings have it.
	surroundings := row.Text
	if i > 0 && follows(&rows[i-1], row) {
		surroundings += "\n" + rows[i-1].Text
	}
	p.coverage = (c.Matcher.Coverage(p.Text) + c.Matcher.Coverage(surroundings)) / 2
	byMeaning := hit.Passage != "" && c.Matcher.Coverage(p.Text) < Ample
	if byMeaning {
		p.Text = c.quote(&memory.Row{Text: hit.Passage})
		p.coverage = share(c.Matcher.Coverage(p.Text), hit.Closeness)
	}
	if prose.OnlyAsks(p.Text) { // the question was put before, so what answers it is the reply
		reply := replyTo(row, rows[i+1:])
		if reply == nil {
			return passage{}
		}
		p.Text, p.Date, p.Evidence = p.Text+" → "+c.quote(reply), reply.Time, []memory.SHA{reply.SHA, row.SHA}
		p.coverage = max(p.coverage, c.Matcher.Coverage(p.Text))
	}
	if p.worth = hit.Score; hit.Passage == "" { // The row's score may rest on words that are far apart.
		p.worth = math.Sqrt(hit.Score * c.Matcher.Score(p.Text))
	}
	p.worth *= p.coverage * Tone(c.Question, row, p.Text)
	return p
}

// outdated reports whether the memory has replaced what a row says.
func (c *Client) outdated(row memory.SHA) bool {
	return slices.ContainsFunc(c.Known, func(e memory.Entry) bool {
		return !slices.Contains(e.Evidence, row) && slices.ContainsFunc(e.Replaces, func(f memory.Former) bool { return f.Row == row })
	})
}

// quote returns the best stretch of a row, without a list's bullet, and without
// a closing announcement that adds nothing.
func (c *Client) quote(row *memory.Row) string {
	quote := c.Matcher.Quote(row.Text, quoteChars)
	for _, bullet := range [...]string{"- ", "* ", "# ", "## ", "### "} {
		quote = strings.TrimPrefix(quote, bullet)
	}
	sentences := prose.Split(quote)
	if at := slices.IndexFunc(sentences, prose.Announces); at > 0 {
		if before := strings.Join(sentences[:at], " "); c.Matcher.Coverage(before) == c.Matcher.Coverage(quote) {
			return before
		}
	}
	return quote
}

// Tone returns what the wording of a quote from a row multiplies its worth by.
func Tone(question string, row *memory.Row, quote string) float64 {
	switch {
	case row.Role == memory.RoleAssistant && !row.Closing && prose.Announces(quote):
		return announces
	case prose.AsksWhy(question) && prose.GivesReason(quote):
		return explains
	}
	return 1
}

// follows reports whether a row comes later in the same conversation as another.
// A chunk is made of passages from all over.
func follows(earlier, row *memory.Row) bool {
	const near = 200 // lines
	return row.Source == earlier.Source && row.Session == earlier.Session && row.Line >= earlier.Line && row.Line-earlier.Line < near
}

// replyTo returns the other party's answer among the rows that follow, or nil.
func replyTo(asked *memory.Row, rows []memory.Row) *memory.Row {
	for i := range rows[:min(len(rows), 2)] {
		row := &rows[i]
		if (row.Role == memory.RoleUser || row.Closing) && row.Role != asked.Role && follows(asked, row) {
			return row
		}
	}
	return nil
}
