package extractive

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

const (
	// restatement is the likeness from which an agent's two sentences say the same.
	restatement = 0.6
	// contestCoverage is how much of what a statement passes over must be in an earlier one to cast doubt on it.
	contestCoverage = 0.25
	// retelling is how much of the shorter of two tellings is in the longer.
	retelling = 0.55
	// formers is how many superseded statements a line remembers.
	formers = 4
)

// claim is a quoted statement that may become an entry.
type claim struct {
	Text string
	// Weight is what the best statement of it was worth on its own. With zero it
	// is never shown, but can still overrule another and take its place.
	Weight float64
	// Firm marks a person's own words, which are merged only with their equal.
	Firm bool `json:",omitempty"`
	// Written marks a document's words, which its next version may reword.
	Written bool `json:",omitempty"`
	// Echoes counts the related statements in other sessions.
	Echoes int `json:",omitempty"`
	// Revised marks an agent's statement that its session came back to, which is seldom the last word.
	Revised bool `json:",omitempty"`
	// Fixable marks a bug in the project's own code.
	Fixable bool `json:",omitempty"`
	// Contested marks a statement that later work has cast doubt on.
	Contested bool            `json:",omitempty"`
	Replaces  []memory.Former `json:",omitempty"`
	support

	// parsed is made from Text when first needed.
	parsed *meaning
}

// newClaim returns the claim that quotes a sentence, tidied.
func newClaim(s prose.Sentence, weight float64, row *memory.Row) *claim {
	return verbatimClaim(tidy(s.Text, row), weight, row)
}

func verbatimClaim(quote string, weight float64, row *memory.Row) *claim {
	return &claim{
		Text: strings.Clone(quote), Weight: weight, support: supportOf(row),
		Firm: row.Role == memory.RoleUser, Written: row.Role == memory.RoleDocument,
	}
}

// tidy trims a quote for reading alone. A person's exclamation mark is emphasis; an agent's is cheer.
func tidy(quote string, row *memory.Row) string {
	if calm, ok := strings.CutSuffix(quote, "!"); ok && row.Role == memory.RoleAssistant {
		quote = calm + "."
	}
	return prose.Tidy(quote)
}

// meaning is what statements are compared by.
type meaning struct {
	terms  prose.Terms
	stance prose.Stance
	// things are what the statement takes to exist.
	things prose.Terms
	// task holds the terms that say what is to be done, without those that put it off.
	task prose.Terms
	// requests marks a statement put as "can you…".
	requests bool
}

func meaningOf(s prose.Sentence) meaning {
	m := meaning{terms: s.Terms(), stance: s.Stance(), task: s.TermsOutside(prose.Postponing | prose.Order | prose.Momentary)}
	m.things = s.Things().Without(m.stance.Against)
	m.requests = s.Starts(prose.Request)
	return m
}

func (c *claim) meaning() *meaning {
	if c.parsed == nil {
		m := meaningOf(prose.Parse(c.Text))
		c.parsed = &m
	}
	return c.parsed
}

// restates reports whether one statement only repeats the other, with at most a few words more.
func (m meaning) restates(other meaning) bool {
	return m.terms.Likeness(other.terms) >= restatement && (m.terms.Within(other.terms) || other.terms.Within(m.terms)) &&
		!m.stance.Differs(other.stance)
}

// paraphrases is looser than restates: each statement may have words of its own.
// Short ones never do, since one word is all that tells them apart.
func (m meaning) paraphrases(other meaning) bool {
	const short = 6
	return m.restates(other) || min(len(m.terms), len(other.terms)) > short &&
		m.terms.Likeness(other.terms) >= restatement && !m.stance.Differs(other.stance)
}

func (c *claim) repeats(other *claim) bool {
	if c.Firm && other.Firm {
		return c.Text == other.Text || c.meaning().restates(*other.meaning())
	}
	return c.Text == other.Text || c.meaning().paraphrases(*other.meaning())
}

// retells reports whether a reader who has seen the other claim would learn little from this one.
// A session tells one story several times over, and a request is never worded twice alike.
// Two things that a person stated are never taken for one, since a single word may be the point.
func (c *claim) retells(other *claim) bool {
	a, b := c.meaning(), other.meaning()
	shared := a.terms.Shared(b.terms)
	overlaps := shared >= relatedTerms && float64(shared) >= retelling*float64(min(len(a.terms), len(b.terms)))
	switch {
	case c.Firm && other.Firm:
		return overlaps && a.requests && b.requests
	case c.Recent[0] != other.Recent[0] || c.Rows[0] == other.Rows[0]:
		return false
	case c.Firm && len(a.terms) <= fewestOutcomeTerms, len(a.terms) > 2*len(b.terms), !a.stance.Values.Within(b.stance.Values):
		return false // it is the user's plain word, or has much or a figure of its own
	}
	things := a.things.Shared(b.things)
	return overlaps || c.Firm != other.Firm && things > 0 && shared+things >= relatedTerms
}

// overrules reports whether the claim leaves an earlier one untrue. An agent
// denies many things in passing, so its word counts only when given as news.
func (c *claim) overrules(earlier *claim) bool {
	stance := c.meaning().stance
	return (c.Firm || stance.Changed || len(stance.Values) > 0) && stance.Overrules(earlier.meaning().stance)
}

// contests reports whether the claim casts doubt on an earlier, related one, without surely overruling it.
func (c *claim) contests(earlier *claim) bool {
	now, was := c.meaning(), earlier.meaning()
	passedOver := now.stance.Against.Without(was.stance.Against)
	return !earlier.Firm && now.stance.Changed && passedOver.Coverage(was.terms) >= contestCoverage
}

// merge takes in a repetition. The wording changes only for a stronger one, or
// for a document's later one, since an entry's id depends on it.
func (c *claim) merge(other *claim) {
	reworded := c.Written && other.Written && c.Text != other.Text
	if reworded && !other.Last.Before(c.Last) || !reworded && other.Weight > c.Weight {
		c.Text, c.parsed, c.Firm, c.Written = other.Text, other.parsed, other.Firm, other.Written
		c.Weight = max(c.Weight, other.Weight)
		c.lead(other.support)
	} else {
		c.absorb(other.support)
	}
	c.remember(other.Replaces...)
}

// supersede takes the place of an earlier claim.
func (c *claim) supersede(earlier *claim) {
	c.Weight = max(c.Weight, earlier.Weight)
	if earlier.Weight > 0 {
		c.remember(memory.Former{Text: earlier.Text, Date: earlier.Last, Row: earlier.Rows[0]})
	}
	c.remember(earlier.Replaces...)
}

func (c *claim) remember(replaced ...memory.Former) {
	for _, former := range replaced {
		if former.Text != c.Text && !slices.ContainsFunc(c.Replaces, func(f memory.Former) bool { return f.Text == former.Text }) {
			c.Replaces = append(c.Replaces, former)
		}
	}
	slices.SortStableFunc(c.Replaces, func(a, b memory.Former) int { return b.Date.Compare(a.Date) })
	c.Replaces = c.Replaces[:min(len(c.Replaces), formers)]
}

func (c *claim) asEntry() memory.Entry {
	entry := c.entry(c.Text)
	for _, former := range c.Replaces {
		former.Date = realTime(former.Date)
		entry.Replaces = append(entry.Replaces, former)
	}
	return entry
}
