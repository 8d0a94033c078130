package extractive

import (
	"slices"

	"github.com/mem-engine/mem/loop/extractive/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// What makes a sentence a decision: what it says, and then where it stands.
const (
	saysChoice   = 2.0 // "we decided"
	saysContrast = 1.2 // "instead of"
	saysReason   = 0.9 // "because"
	saysChange   = 0.8 // "now", "no longer"
	saysDesign   = 0.9 // "source of truth"
	saysFact     = 1.8 // a user's short, plain statement: "the API uses Postgres"

	decisionOnTopic = 1.6  // at most, for being about what the user asked
	decisionUpkeep  = -1.0 // it is about tests, lint or comments
	decisionVague   = -0.8 // it is about "the script"
	decisionDetail  = -0.3 // for each name past the second

	byUser     = 0.6
	byPlan     = 0.7
	byCommit   = 0.7
	byDocument = 0.3

	// What is decided without any cue.
	standsPicked  = 2.0 // what the user chose or agreed to
	standsGist    = 2.0 // the gist of an approved plan
	standsConcept = 1.4 // listed under a heading such as "Key decisions"
	standsFirst   = 0.6 // the first thing that a report of work says
)

var decisionPolicy = policy{floor: 2, decay: 0.5, halfLife: 30 * day}

// decisions finds the choices that stand, and the facts that the user stated.
type decisions struct {
	Ledger  ledger
	Commits commits
	Topics  topics
	Threads threads[discussion]
}

// discussion is the state of a session's exchange.
type discussion struct {
	// Worked says whether the agent has edited since the user last spoke.
	Worked bool  `json:",omitempty"`
	Offer  offer `json:",omitzero"`
}

func (d *decisions) read(row *memory.Row) {
	switch row = d.Commits.resolve(row); row.Role {
	case memory.RoleUser:
		d.readUser(row)
	case memory.RoleNote:
		if c := noteClaim(row, memory.QueryDecisions); c != nil {
			d.Ledger.add(c, decisionPolicy)
		}
	case memory.RolePlan:
		paragraphs := prose.Paragraphs(row.Text)
		if gist, ok := planGist(paragraphs); ok {
			d.add(gist, standsGist+decisionWeight(gist), row)
		}
		d.readProse(passagesOf(paragraphs), byPlan, row)
	case memory.RoleDocument:
		d.readProse(passages(row.Text), byDocument, row)
	case memory.RoleCommit:
		d.readProse(passages(row.Text), byCommit, row)
	case memory.RoleSummary:
		d.readProse(slices.DeleteFunc(passages(row.Text), func(p passage) bool { return !isConcept(p) }), 0, row)
	case memory.RoleAssistant:
		if row.Closing && !row.Subagent {
			d.readClosing(row)
		}
	case memory.RoleCall:
		d.Ledger.Gone.noteCall(row)
		if row.Action == memory.ActionEdit {
			d.Threads.of(row).Worked = true
		}
	}
}

func (d *decisions) readUser(row *memory.Row) {
	thread := d.Threads.of(row)
	offered := thread.Offer
	*thread = discussion{}
	if row.Via == memory.ViaAnswer {
		for _, a := range answersIn(row.Text) {
			if s := prose.Parse(a.question + " → " + a.answer); isWhole(s) && !s.Dangles() {
				d.add(s, standsPicked+byUser, row)
			}
		}
		return
	}

	message := userPassages(row)
	if picked, ok := offered.pickedBy(message); ok {
		c := d.claim(picked, standsPicked+decisionWeight(picked), row)
		c.Rows = []memory.SHA{offered.Row, c.Rows[0]}
		d.Ledger.add(c, decisionPolicy)
	}
	for _, p := range message {
		d.Ledger.Gone.noteSentence(p.Sentence, row)
		if weight := statedWeight(p.Trimmed()); weight > 0 {
			if quote, ok := p.quote(); ok {
				d.add(quote, weight+byUser, row)
			}
		}
	}
	d.Topics.note(message, row)
}

// statedWeight says how much a user's sentence sounds like a decision or a fact.
// Users also report and wonder in the same words, so it must show an intent.
func statedWeight(s prose.Sentence) float64 {
	switch {
	case s.Asks() || s.Has(prose.Hedge|prose.Standing) || s.Starts(prose.Condition):
		return 0
	case isFact(s):
		return max(saysFact, decisionWeight(s))
	case s.Has(prose.Choice), s.Has(prose.Intent) && s.Has(prose.Contrast|prose.Reason):
		return decisionWeight(s)
	}
	return 0
}

// isFact reports whether the sentence is a short statement of how the project is set up.
func isFact(s prose.Sentence) bool {
	const mostWords = 16
	if len(s.Words) > mostWords || s.Has(prose.Trouble|prose.Momentary|prose.Undone|prose.Deferral|prose.Narration|prose.Norm) {
		return false
	}
	stance := s.Stance()
	if len(stance.Values) == 1 && len(stance.Frame) > 0 {
		return s.Has(prose.Copula) || s.Starts(prose.Change|prose.Directive|prose.Order) && slices.ContainsFunc(s.Words, isTo)
	}
	return s.Has(prose.Setup) && len(stance.Object) > 0 || s.Has(prose.Copula) && s.Has(prose.Change) && len(stance.Subject) > 0 && len(stance.Object) > 0 ||
		s.Has(prose.Removal) && s.Starts(prose.Person)
}

func isTo(w prose.Word) bool { return w.Text == "to" }

// readClosing reads what the agent said at the end of a turn. A report of work
// done can hold decisions; any other message is explanation and advice, unless
// it says outright that something was chosen.
func (d *decisions) readClosing(row *memory.Row) {
	thread := d.Threads.of(row)
	paragraphs := prose.Paragraphs(row.Text)
	message := passagesOf(paragraphs)
	thread.Offer = offerIn(paragraphs, message, row)
	if !thread.Worked {
		message = slices.DeleteFunc(message, func(p passage) bool {
			return !p.Has(prose.Choice) && !(p.Has(prose.Contrast) && p.Has(prose.Reason))
		})
	}
	if first := slices.IndexFunc(message, isOutcome); thread.Worked && first >= 0 {
		d.readProse(message[first:first+1], standsFirst, row)
		message = slices.Delete(message, first, first+1)
	}
	d.readProse(message, 0, row)
}

// isOutcome reports whether the passage says what a piece of work changed in the product.
func isOutcome(p passage) bool {
	const fewest = 5
	return p.Has(prose.Done|prose.Change) && !p.Has(prose.Upkeep) && len(p.Terms()) >= fewest && isWhole(p.Sentence) && !p.Trimmed().Dangles()
}

// isConcept reports whether the passage is listed under a heading such as "Key decisions".
func isConcept(p passage) bool {
	const longestHeading, fewest = 40, 5
	under := p.paragraph.Under
	return p.paragraph.Item && len(under) <= longestHeading && prose.Parse(under).Has(prose.Concepts) && len(p.Terms()) >= fewest
}

func (d *decisions) readProse(message []passage, source float64, row *memory.Row) {
	for _, p := range message {
		if row.Role != memory.RoleDocument {
			d.Ledger.Gone.noteSentence(p.Sentence, row)
		}
		weight := decisionWeight(p.Sentence) + bonus(isConcept(p), standsConcept)
		if weight <= 0 || p.Asks() || p.Has(prose.Hedge|prose.Cause|prose.Proposal) || p.Has(prose.Narration) && !p.Has(prose.Choice) {
			continue
		}
		if quote, ok := p.quote(); ok && len(quote.Terms()) > fewestTerms {
			d.add(quote, weight+source, row)
		}
	}
}

func (d *decisions) add(s prose.Sentence, weight float64, row *memory.Row) {
	d.Ledger.add(d.claim(s, weight, row), decisionPolicy)
}

func (d *decisions) claim(s prose.Sentence, weight float64, row *memory.Row) *claim {
	return newClaim(s, weight+decisionOnTopic*d.Topics.relevance(s.TermsWithParts(), row), row)
}

// decisionWeight says how much the sentence sounds like a decision, or zero if not at all.
func decisionWeight(s prose.Sentence) float64 {
	if !s.Has(prose.Choice | prose.Contrast | prose.Design | prose.Change | prose.Reason) {
		return 0
	}
	return max(0, bonus(s.Has(prose.Choice), saysChoice)+
		bonus(s.Has(prose.Contrast), saysContrast)+
		bonus(s.Has(prose.Reason), saysReason)+
		bonus(s.Has(prose.Change), saysChange)+
		bonus(s.Has(prose.Design), saysDesign)+
		bonus(s.Has(prose.Upkeep), decisionUpkeep)+
		bonus(s.IsVague(), decisionVague)+
		decisionDetail*float64(max(0, s.Names()-2)))
}

func (d *decisions) entries(room int) []memory.Entry { return d.Ledger.choose(decisionPolicy, room) }
