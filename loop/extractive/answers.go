package extractive

import (
	"math"
	"slices"

	"github.com/mem-engine/mem/internal/answer"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/search"
	"github.com/mem-engine/mem/memory"
)

const (
	// coversPart is what an answer to one part of a question is worth, beside one to the whole.
	coversPart = 0.7
	// answerUnsure is what a sentence keeps of its weight if it hedges, or is a tool's.
	answerUnsure = 0.5
	// answersPerRow is the most sentences quoted from one row.
	answersPerRow = 3
)

var answerPolicy = policy{floor: 0.15, decay: 0.3, halfLife: 60 * day}

// answers serves any other question. It gathers the sentences that have one of
// its words, and judges them as `ask` judges what search has found.
type answers struct {
	Ledger ledger

	question memory.Question
	// words matches the question without knowing which of its words are rare.
	words *search.Ranker
}

func (a *answers) read(row *memory.Row) {
	// Source code and logs have every word, so they are read only when asked for.
	byTool := row.Role == memory.RoleCall || row.Role == memory.RoleResult
	if !a.question.Wants(row) || byTool && len(a.question.Reads) == 0 || a.words.Coverage(row.Text) == 0 {
		return
	}
	var found []weighed
	for _, p := range prose.Passages(row.Text) {
		if !byTool {
			a.Ledger.Gone.noteSentence(p.Sentence, row)
		}
		// The square root leaves room for the coverage, which is counted again when the rarity of the words is known.
		weight := math.Sqrt(a.words.Coverage(p.Text)) * answer.Tone(a.question.Text, row, p.Text)
		if byTool || p.Has(prose.Hedge) {
			weight *= answerUnsure
		}
		if quote, ok := p.Quote(); ok && weight > 0 && !p.Asks() && !quote.Terms().Within(prose.Parse(a.question.Text).Terms()) {
			found = append(found, weighed{quote, weight})
		}
	}
	for _, quote := range best(found, answersPerRow) {
		// A label such as "Root cause:" may be just what was asked for.
		a.Ledger.add(verbatimClaim(quote.Text, quote.weight, row), answerPolicy)
	}
}

// coverage returns the share of the question that each claim speaks to, or zero
// if too little. A claim answers whatever the claims that it replaced did.
func (a *answers) coverage() map[*claim]float64 {
	texts := make([]string, len(a.Ledger.Claims))
	for i, c := range a.Ledger.Claims {
		texts[i] = c.Text
		for _, former := range c.Replaces {
			texts[i] += "\n" + former.Text
		}
	}
	covers := map[*claim]float64{}
	judge := func(question string, worth float64) {
		ranker := search.Among(question, texts)
		for i, c := range a.Ledger.Claims {
			if share := ranker.Coverage(texts[i]); share >= answer.Enough {
				covers[c] = max(covers[c], worth*share)
			}
		}
	}
	judge(a.question.Text, 1)
	for _, clause := range prose.Parse(a.question.Text).Clauses() {
		if slices.ContainsFunc(clause, func(w prose.Word) bool { return w.Substantial() && !prose.FramesQuestion(w.Text) }) {
			last := clause[len(clause)-1]
			judge(a.question.Text[clause[0].At:min(last.At+len(last.Text)+1, len(a.question.Text))], coversPart)
		}
	}
	return covers
}

// answered reports whether a sure sentence has nearly all of the question.
func (a *answers) answered() bool {
	covers := a.coverage()
	return slices.ContainsFunc(a.Ledger.Claims, func(c *claim) bool { return c.Weight > answerUnsure && covers[c] >= answer.Ample })
}

func (a *answers) entries(room int) []memory.Entry {
	p, covers := answerPolicy, a.coverage()
	p.scale = func(c *claim) float64 { return covers[c] }
	return a.Ledger.choose(p, room)
}
