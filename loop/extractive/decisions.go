package extractive

import (
	"strings"

	"github.com/mem-engine/mem/loop/extractive/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// What makes a sentence a decision: what it says, and then where it stands.
const (
	saysChoice   = 2.0 // "we decided"
	saysContrast = 1.4 // "instead of"
	saysReason   = 0.9 // "because"
	saysChange   = 0.8 // "now", "no longer"
	saysDesign   = 0.9 // "source of truth"
	saysFact     = 2.0 // a user's short, plain statement: "the API uses Postgres"

	decisionOnTopic = 1.0  // at most, for being about what the user asked
	decisionUpkeep  = -1.2 // it is about tests, lint or comments
	decisionDetail  = -0.3 // for each name past the second

	byUser     = 1.0
	byPlan     = 0.7
	byCommit   = 0.7
	byDocument = 0.3

	// What is decided without any cue.
	weightPicked = 3.2 // an option that the user chose, or a question that they answered
	weightPlan   = 3.2 // the gist of an approved plan
)

var decisionPolicy = policy{floor: 2, decay: 0.5, halfLife: 30 * day}

// decisions finds the choices that stand, and the facts that the user stated.
type decisions struct {
	Ledger  ledger
	Threads threads[discussion]
}

// discussion is the state of a session's exchange.
type discussion struct {
	// Topic holds the terms of the user's last request of substance.
	Topic prose.Terms `json:",omitempty"`
	// Worked says whether the agent has edited since the user last spoke.
	Worked bool `json:",omitempty"`
	Offer  offer
}

func (d *decisions) read(row *memory.Row) {
	switch {
	case row.Role == memory.RoleUser:
		d.readUser(row)
	case row.Role == memory.RoleNote:
		if c := noteClaim(row, memory.QueryDecisions); c != nil {
			d.Ledger.add(c, decisionPolicy)
		}
	case row.Role == memory.RolePlan:
		d.readPlan(row)
	case row.Role == memory.RoleDocument:
		d.readProse(passages(row.Text), byDocument, nil, row)
	case isAgentProse(row) && row.Closing:
		d.readClosing(row)
	case row.Role == memory.RoleCall || row.Role == memory.RoleCommit:
		d.Ledger.Gone.noteCall(row)
		if row.Action == memory.ActionEdit {
			d.Threads.of(row).Worked = true
		}
		if message := commitMessage(row); message != "" {
			d.readProse(passages(message), byCommit, nil, row)
		}
	}
}

func (d *decisions) readUser(row *memory.Row) {
	thread := d.Threads.of(row)
	offered := thread.Offer
	thread.Worked, thread.Offer = false, offer{}
	if row.Via == memory.ViaAnswer {
		for _, a := range answersIn(row.Text) {
			if s := prose.Parse(a.question + " → " + a.answer); isWhole(s) && !s.Dangles() {
				d.Ledger.add(newClaim(s, weightPicked, row), decisionPolicy)
			}
		}
		return
	}

	message := userPassages(row)
	if picked, ok := offered.pickedBy(message); ok {
		c := newClaim(picked, weightPicked+bonus(picked.Has(prose.Upkeep), decisionUpkeep), row)
		c.Rows = []memory.SHA{offered.Row, c.Rows[0]}
		d.Ledger.add(c, decisionPolicy)
	}
	var topic prose.Terms
	for _, p := range message {
		topic = topic.With(p.Terms())
		d.Ledger.Gone.noteSentence(p.Sentence, row)
		if p.Asks() || p.Has(prose.Hedge|prose.Standing) {
			continue
		}
		weight := max(decisionWeight(p.Sentence), bonus(isFact(p.Sentence), saysFact))
		if quote, ok := p.quote(); ok && weight > 0 {
			d.Ledger.add(newClaim(quote, weight+bonus(len(row.Text) <= pastedLength, byUser), row), decisionPolicy)
		}
	}
	if len(topic) > fewestTerms && len(row.Text) <= pastedLength {
		thread.Topic = topic
	}
}

// isFact reports whether the sentence is a short statement of how the project is set up.
func isFact(s prose.Sentence) bool {
	const mostWords = 14
	if len(s.Words) > mostWords || s.Has(prose.Trouble|prose.Momentary|prose.Undone|prose.Deferral) {
		return false
	}
	stance := s.Stance()
	return len(stance.Values) == 1 && len(stance.Frame) > 0 && s.Has(prose.Copula|prose.Change) ||
		s.Has(prose.Setup) && len(stance.Object) > 0
}

// readClosing reads what the agent said at the end of a turn. Only a report of
// work done can hold a decision: the rest is explanation and advice.
func (d *decisions) readClosing(row *memory.Row) {
	thread := d.Threads.of(row)
	paragraphs := prose.Paragraphs(row.Text)
	thread.Offer = offerIn(paragraphs, row)
	if thread.Worked || strings.Contains(row.Text, "because") || strings.Contains(row.Text, "instead of") {
		message := passagesOf(paragraphs)
		if !thread.Worked {
			message = only(message, prose.Choice)
		}
		d.readProse(message, 0, thread.Topic, row)
	}
}

func only(message []passage, cues prose.Cue) []passage {
	var out []passage
	for _, p := range message {
		if p.Has(cues) {
			out = append(out, p)
		}
	}
	return out
}

func (d *decisions) readPlan(row *memory.Row) {
	paragraphs := prose.Paragraphs(row.Text)
	if gist, ok := planGist(paragraphs); ok {
		d.Ledger.add(newClaim(gist, weightPlan+bonus(gist.Has(prose.Upkeep), decisionUpkeep/2), row), decisionPolicy)
	}
	d.readProse(passagesOf(paragraphs), byPlan, nil, row)
}

func (d *decisions) readProse(message []passage, source float64, topic prose.Terms, row *memory.Row) {
	for _, p := range message {
		if row.Role != memory.RoleDocument {
			d.Ledger.Gone.noteSentence(p.Sentence, row)
		}
		weight := decisionWeight(p.Sentence)
		if weight <= 0 || p.Asks() || p.Has(prose.Hedge|prose.Narration|prose.Cause|prose.Proposal) {
			continue
		}
		if quote, ok := p.quote(); ok {
			const onTopicTerms = 4
			weight += source + decisionOnTopic*float64(min(onTopicTerms, quote.Terms().Shared(topic)))/onTopicTerms
			d.Ledger.add(newClaim(quote, weight, row), decisionPolicy)
		}
	}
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
		decisionDetail*float64(max(0, s.Names()-2)))
}

func (d *decisions) entries(room int) []memory.Entry { return d.Ledger.choose(decisionPolicy, room) }
