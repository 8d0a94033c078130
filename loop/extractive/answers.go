package extractive

import (
	"cmp"
	"math"
	"slices"

	"github.com/mem-engine/mem/internal/answer"
	"github.com/mem-engine/mem/internal/ledger"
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
	keptAnswers   = 300
	// leastAnswer is the least weight, times its coverage, that is shown.
	leastAnswer = 0.15
)

// answers serves any other question. It gathers the sentences that have one of
// its words, and judges them as `ask` judges what search has found.
type answers struct {
	Ledger ledger.Ledger `json:"-"`

	question memory.Question
	asked    prose.Sentence
	// words matches the question without knowing which of its words are rare.
	words *search.Ranker
}

func (a *answers) read(row *memory.Row) {
	// Source code and logs have every word, so they are read only when asked for.
	byTool := row.Role == memory.RoleCall || row.Role == memory.RoleResult
	if !a.question.Wants(row) || byTool && len(a.question.Reads) == 0 || a.words.Coverage(row.Text) == 0 {
		return
	}
	read := prose.Read(row)
	message := read.Passages
	if byTool {
		message = prose.Passages(row.Text)
	} else {
		a.Ledger.Hear(row, read)
	}
	var found []*ledger.Statement
	for _, p := range message {
		// The square root leaves room for the coverage, which is counted again when the rarity of the words is known.
		weight := math.Sqrt(a.words.Coverage(p.Text)) * answer.Tone(a.question.Text, row, p.Text)
		if byTool || p.Has(prose.Hedge) {
			weight *= answerUnsure
		}
		if quote, ok := p.Quote(); ok && weight > 0 && !p.Asks() && !quote.Terms().Within(a.asked.Terms()) {
			s := ledger.NewStatement(quote.Text, row)
			s.Weight, found = float32(weight), append(found, s)
		}
	}
	slices.SortStableFunc(found, func(a, b *ledger.Statement) int { return cmp.Compare(b.Weight, a.Weight) })
	a.Ledger.Messages++
	for _, s := range found[:min(len(found), answersPerRow)] {
		a.Ledger.Put(s)
	}
}

// coverage returns the share of the question that each statement speaks to, or zero
// if too little. A statement answers whatever the statements that it replaced did.
func (a *answers) coverage() map[*ledger.Statement]float64 {
	texts := make([]string, len(a.Ledger.Statements))
	for i, c := range a.Ledger.Statements {
		texts[i] = c.Text
		for _, former := range c.Replaces {
			texts[i] += "\n" + former.Text
		}
	}
	covers := map[*ledger.Statement]float64{}
	judge := func(question string, worth float64) {
		ranker := search.Among(question, texts)
		for i, c := range a.Ledger.Statements {
			if share := ranker.Coverage(texts[i]); share >= answer.Enough {
				covers[c] = max(covers[c], worth*share)
			}
		}
	}
	judge(a.question.Text, 1)
	for _, clause := range a.asked.Clauses() {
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
	return slices.ContainsFunc(a.Ledger.Statements, func(c *ledger.Statement) bool { return c.Weight > answerUnsure && covers[c] >= answer.Ample })
}

func (a *answers) entries(room int) (entries []memory.Entry) {
	covers := a.coverage()
	merit := func(r ledger.Ranked) float32 { return r.Worth * float32(covers[r.Statement]) }
	a.Ledger.Choose(a.Ledger.Rank(nil, nil), merit, func(c ledger.Chosen, kept float32) bool {
		if kept >= leastAnswer {
			// It is not tidied, since a label such as "Root cause:" may be just what was asked for.
			entries = append(entries, entryOf(c, c.Text))
		}
		return kept >= leastAnswer && memory.Size(entries) < room
	})
	return entries
}
