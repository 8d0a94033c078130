package meaning

import (
	"strings"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/search"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
)

const (
	// passageChars is the size up to which sentences are joined. A sentence alone
	// often lacks its subject, and a whole message has too many.
	passageChars = 240
	// longestPassage bounds one sentence that runs on.
	longestPassage = 600
	// shortestSentence is the length under which a sentence says too little to have a vector of its own.
	shortestSentence = 20
	// questionChars bounds the question that a reply is embedded with.
	questionChars = 150
)

// Values of a passage's prior.
const (
	// leastPrior is what it needs to be worth a vector. Half of all passages have it.
	leastPrior = -2.2
	// leastPriorInTurn is the same for what a person wrote or was meant to read.
	leastPriorInTurn = -4.1
	// leastPriorAlone is what a sentence needs for a vector beside its passage's, in which the others may drown it.
	leastPriorAlone = -1
	// ordinaryPrior is for a text that the scorer cannot judge.
	ordinaryPrior = -1.6
)

// Passage is a few sentences of a row that have one vector.
type Passage struct {
	Text string
	// question is what the passage replies to, if anything. "Yes, the second" means nothing without it.
	question string
	key      search.Key
	kind     kind
	// prior is the log odds, by the scorer, that the best of its sentences is worth knowing later.
	prior float32
	// sentences are those that it was joined from.
	sentences []Passage
}

func (p Passage) embedded() string { return strings.TrimSpace(p.question + " " + p.Text) }

// Speaks reports whether rows of a role are embedded. What tools print is found
// by its words, and a host's summary repeats what was said before it.
func Speaks(role memory.Role) bool {
	return role != memory.RoleCall && role != memory.RoleResult && role != memory.RoleSummary
}

// Passages returns the passages of row number n that are worth a vector, each
// followed by its sentences that are. before is the row that spoke last, or nil.
func Passages(n int, row, before *memory.Row) []Passage {
	var worthy []Passage
	turn := prose.VoiceOf(row) != prose.Aside
	for i, p := range split(row) {
		if i == 0 && before != nil && before.Session == row.Session && before.Role != row.Role {
			p.question = lastQuestion(before)
		}
		// However slight a turn of the conversation is, it can be found by its start.
		if p.prior >= leastPrior || turn && (i == 0 || p.prior >= leastPriorInTurn) {
			p.key = search.KeyOf(int64(n), row.Role, 0)
			worthy = append(append(worthy, p), p.weightySentences()...)
		}
	}
	return worthy
}

// weightySentences returns those of a passage's sentences that are worth a vector of their own.
func (p Passage) weightySentences() []Passage {
	return lists.Choose(p.sentences, func(s Passage) (Passage, bool) {
		s.key, s.kind = p.key, ofSentence
		return s, len(p.sentences) > 1 && s.prior >= leastPriorAlone && utf8.RuneCountInString(s.Text) >= shortestSentence
	})
}

// split cuts a row's prose into passages. Each heading starts one.
func split(row *memory.Row) (passages []Passage) {
	message := prose.Read(row)
	known := message.Known()
	for _, s := range message.Passages {
		next := Passage{Text: text.Shorten(s.Text, longestPassage), prior: s.Score[prose.Lasts]}
		if !known {
			next.prior = ordinaryPrior
		}
		next.sentences = []Passage{next}
		if heading := s.Paragraph.Under; s.Leads && !strings.HasSuffix(heading, ":") {
			next.Text = text.Shorten(heading, prose.LongestHeading) + ": " + next.Text
		} else if n := len(passages); n > 0 && passages[n-1].extend(next) {
			continue
		}
		if next.Text != "" {
			passages = append(passages, next)
		}
	}
	return passages
}

// extend adds the next sentence to the passage, and reports whether there was room.
func (p *Passage) extend(next Passage) bool {
	joint := " "
	if last, _ := utf8.DecodeLastRuneInString(p.Text); !strings.ContainsRune(".!?:;,。！？", last) {
		joint = "; " // as between the items of a list
	}
	if utf8.RuneCountInString(p.Text+joint+next.Text) > passageChars {
		return false
	}
	p.Text, p.prior = p.Text+joint+next.Text, max(p.prior, next.prior)
	p.sentences = append(p.sentences, next.sentences...)
	return true
}

// lastQuestion returns the question that a row ends on, or "".
func lastQuestion(row *memory.Row) string {
	sentences := prose.Read(row).Passages
	for i := len(sentences) - 1; i >= max(len(sentences)-3, 0); i-- {
		if said := sentences[i].Text; strings.HasSuffix(said, "?") || strings.HasSuffix(said, "？") {
			return text.Shorten(said, questionChars)
		}
	}
	return ""
}
