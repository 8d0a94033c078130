package extractive

import (
	"math"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
)

// What makes a sentence an answer: how much of the question it covers, times
// what its speaker's word is worth.
const (
	coversEnough = 0.55 // the least that is quoted
	coversAll    = 0.8  // with this much the question counts as answered
	coversPart   = 0.7  // all of one part of a question that has several

	voiceUser  = 1.0 // the user, a note, a document, a plan or a commit
	voiceFinal = 0.9 // the agent's closing message
	voiceAgent = 0.7 // the agent along the way
	voiceTool  = 0.5 // a tool's input or output

	// answerUnsure is what a sentence keeps of its weight if it hedges or announces.
	answerUnsure = 0.5
	// answersPerRow is the most sentences quoted from one row.
	answersPerRow = 3
)

var answerPolicy = policy{floor: 0.15, decay: 0.3, halfLife: 60 * day}

// answers serves any other question, by quoting the sentences that have its words.
type answers struct {
	Ledger ledger
	// Counts holds, for each of the question's terms, the sentences that had it.
	Counts map[prose.Term]int

	question memory.Question
	// terms are those of the whole question, and parts those of each of its clauses.
	terms prose.Terms
	parts []prose.Terms
	// stems are what a text must hold, in lower case, to have one of the terms.
	stems []string
}

func newAnswers(question memory.Question) *answers {
	s := prose.Parse(question.Text)
	a := &answers{Counts: map[prose.Term]int{}, question: question, terms: s.TermsOutside(prose.Inquiry), stems: s.Stems()}
	for _, clause := range s.Clauses() {
		if part := prose.TermsOf(clause).Both(a.terms); len(part) > 0 {
			a.parts = append(a.parts, part)
		}
	}
	return a
}

func (a *answers) read(row *memory.Row) {
	voice := voiceOf(row)
	// Source code and logs have every word, so they are read only when asked for.
	if !a.question.Wants(row) || voice == voiceTool && len(a.question.Reads) == 0 || !a.mayAnswer(row.Text) {
		return
	}
	var found []weighed
	for _, p := range passages(row.Text) {
		if voice > voiceTool {
			a.Ledger.Gone.noteSentence(p.Sentence, row)
		}
		matched := a.terms.Both(p.TermsWithParts())
		for _, term := range matched {
			a.Counts[term]++
		}
		if len(matched) == 0 || p.Asks() || row.Role == memory.RoleAssistant && !row.Closing && p.Starts(prose.Narration) {
			continue
		}
		// The square root leaves room for the coverage, which is counted again when the rarity of the terms is known.
		weight := voice * math.Sqrt(a.terms.Coverage(matched))
		if p.Has(prose.Hedge | prose.Narration) {
			weight *= answerUnsure
		}
		if quote, ok := p.quote(); ok && !quote.Terms().Within(a.terms) {
			found = append(found, weighed{quote, weight})
		}
	}
	for _, quote := range best(found, answersPerRow) {
		// A label such as "Root cause:" may be just what was asked for.
		a.Ledger.add(verbatimClaim(quote.Text, quote.weight, row), answerPolicy)
	}
}

func (a *answers) mayAnswer(said string) bool {
	return text.ContainsAny(strings.ToLower(said), a.stems...)
}

func voiceOf(row *memory.Row) float64 {
	switch {
	case row.Role == memory.RoleCall || row.Role == memory.RoleResult:
		return voiceTool
	case row.Role == memory.RoleAssistant && row.Closing:
		return voiceFinal
	case row.Role == memory.RoleAssistant || row.Role == memory.RoleSummary:
		return voiceAgent
	}
	return voiceUser
}

// coverage is the share of the question that the claim speaks to, or zero if too
// little. A claim answers whatever the claims that it replaced did.
func (a *answers) coverage(c *claim) float64 {
	has := prose.Parse(c.Text).TermsWithParts()
	for _, former := range c.Replaces {
		has = has.With(prose.Parse(former.Text).TermsWithParts())
	}
	covers := a.share(a.terms, has)
	for _, part := range a.parts {
		covers = max(covers, coversPart*a.share(part, has))
	}
	return bonus(covers >= coversEnough, covers)
}

// share weighs each wanted term by its rarity. One that was never seen counts as
// little as a common one, since no answer could have it.
func (a *answers) share(wanted, has prose.Terms) float64 {
	commonest := 0
	for _, term := range a.terms {
		commonest = max(commonest, a.Counts[term])
	}
	var met, all float64
	for _, term := range wanted {
		weight := 1.0
		if count := a.Counts[term]; count > 0 {
			weight += math.Log(float64(commonest) / float64(count))
		}
		all += weight
		met += bonus(has.Has(term), weight)
	}
	return met / max(1, all)
}

// answered reports whether a sure sentence has nearly all of the question.
func (a *answers) answered() bool {
	return slices.ContainsFunc(a.Ledger.Claims, func(c *claim) bool { return c.Weight > answerUnsure && a.coverage(c) >= coversAll })
}

func (a *answers) entries(room int) []memory.Entry {
	p := answerPolicy
	p.scale = a.coverage
	return a.Ledger.choose(p, room)
}
