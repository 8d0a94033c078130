package extractive

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/loop/extractive/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// What makes a sentence an answer. Its weight is the share of the question's
// terms that it has, times what its speaker's word is worth.
const (
	answerFull = 0.75 // the share with which the question counts as answered

	voiceUser  = 1.0 // the user, a note, a document, a plan or a commit
	voiceFinal = 0.9 // the agent's closing message
	voiceAgent = 0.7 // the agent along the way
	voiceTool  = 0.5 // a tool's input or output

	// answerUnsure is what a sentence keeps of its weight if it hedges or announces.
	answerUnsure = 0.6
	// answersPerRow is the most sentences quoted from one row.
	answersPerRow = 3
)

var answerPolicy = policy{floor: 0.2, decay: 0.3, halfLife: 60 * day}

// answers serves any other question, by quoting the sentences that have its words.
type answers struct {
	Ledger ledger

	question memory.Question
	terms    prose.Terms
	// stems are what a text must hold, in lower case, to have one of the terms.
	stems []string
}

func newAnswers(question memory.Question) *answers {
	s := prose.Parse(question.Text)
	return &answers{question: question, terms: s.TermsOutside(prose.Inquiry), stems: s.Stems()}
}

func (a *answers) read(row *memory.Row) {
	if !a.question.Wants(row) || !a.mayAnswer(row.Text) {
		return
	}
	voice := voiceOf(row)
	if voice == voiceTool && len(a.question.Reads) == 0 {
		return // source code and logs have every word; they are read only when asked for
	}
	var found []*claim
	for _, p := range passages(row.Text) {
		a.Ledger.Gone.noteSentence(p.Sentence, row)
		weight := voice * a.terms.Coverage(p.TermsWithParts())
		if weight == 0 || p.Asks() {
			continue
		}
		if p.Has(prose.Hedge | prose.Narration) {
			weight *= answerUnsure
		}
		if quote, ok := p.quote(); ok && len(quote.Terms().Without(a.terms)) > 0 {
			found = append(found, newClaim(quote, weight, row))
		}
	}
	slices.SortStableFunc(found, func(a, b *claim) int { return btoi(a.Weight < b.Weight) - btoi(a.Weight > b.Weight) })
	for _, c := range found[:min(len(found), answersPerRow)] {
		a.Ledger.add(c, answerPolicy)
	}
}

func (a *answers) mayAnswer(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(a.stems, func(stem string) bool { return strings.Contains(text, stem) })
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

// answered reports whether some sentence has nearly all of the question's terms.
func (a *answers) answered() bool {
	return slices.ContainsFunc(a.Ledger.Claims, func(c *claim) bool { return c.Weight >= answerFull*voiceFinal })
}

func (a *answers) entries(room int) []memory.Entry { return a.Ledger.choose(answerPolicy, room) }
