package extractive

import (
	"math"
	"slices"

	"github.com/mem-engine/mem/loop/extractive/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// What makes a sentence a decision: what it says, and then where it stands.
const (
	saysChoice   = 2.0 // "we decided"
	saysContrast = 0.9 // "instead of"
	saysReason   = 0.9 // "because"
	saysChange   = 0.6 // "now", "no longer"
	saysDesign   = 0.9 // "source of truth"
	saysFact     = 1.8 // a user's short, plain statement: "the API uses Postgres"

	decisionOnTopic = 1.2  // at most, for being about what the user asked
	decisionUpkeep  = -1.0 // it is about tests, lint, comments or a bug
	decisionBare    = -1.0 // it says that work was done, but not how or why
	decisionVague   = -0.8 // it is about "the script"

	byUser     = 0.6
	byPlan     = 0.7
	byCommit   = 0.7
	byDocument = 0.3

	// What is decided without any cue.
	standsPicked    = 1.8 // what the user chose or agreed to
	standsGist      = 2.6 // the gist of an approved plan
	standsConcluded = 0.8 // what the user settles on after a debate
	standsConcept   = 1.4 // listed under a heading such as "Key decisions"

	// What was at stake in a turn.
	stakeTalk  = 0.35 // for each exchange that led up to it
	mostTalk   = 3
	stakeEdits = 0.2  // for each doubling of its edits
	stakeChore = -1.0 // it answered a pasted review or log, or touched only tests

	// quotesPerReport and quotesPerText bound what one row gives.
	quotesPerReport = 2
	quotesPerText   = 5
)

var decisionPolicy = policy{floor: 2, decay: 0.6, halfLife: 21 * day}

// decisions finds the choices that stand, and the facts that the user stated.
type decisions struct {
	Ledger  ledger
	Commits commits
	Topics  topics
	Threads threads[discussion]
}

// discussion is the state of a session's exchange.
type discussion struct {
	// Talk counts the exchanges since the last work, and Edits the edits since the user last spoke.
	Talk, Edits int `json:",omitempty"`
	// Product says whether one of those edits was to something other than a test or a document.
	Product bool `json:",omitempty"`
	// Chore says whether the user's last message was pasted, or only asked for something to be looked at.
	Chore bool `json:",omitempty"`
	// Report is the row that reported the last work, until the user has replied to it.
	Report memory.SHA `json:",omitempty"`
	Offer  offer      `json:",omitzero"`
}

func (t *discussion) deliberation() float64 { return stakeTalk * float64(min(t.Talk, mostTalk)) }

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
			thread := d.Threads.of(row)
			thread.Edits++
			thread.Product = thread.Product || len(row.Paths) == 0 || !prose.IsUpkeep(row.Paths[0])
		}
	}
}

func (d *decisions) readUser(row *memory.Row) {
	thread := d.Threads.of(row)
	message, offered, stake := userPassages(row), thread.Offer, thread.deliberation()
	if len(message) > 0 && message[0].Starts(prose.Correction) {
		d.Ledger.remove(func(c *claim) bool { return c.Rows[0] == thread.Report })
	}
	debated := thread.Talk >= mostTalk-1
	*thread = discussion{Talk: thread.Talk, Chore: len(message) == 0 || len(row.Text) > pastedLength || message[0].Has(prose.Perusal|prose.Trouble)}
	if row.Via == memory.ViaAnswer {
		for _, a := range answersIn(row.Text) {
			if s := prose.Parse(a.question + " → " + a.answer); isWhole(s) && !s.Dangles() {
				d.add(s, standsPicked+byUser, row)
			}
		}
		return
	}

	if picked, ok := offered.pickedBy(message); ok {
		c := d.claim(picked, standsPicked+stake+decisionWeight(picked), row)
		c.Firm, c.Rows = false, []memory.SHA{offered.Row, c.Rows[0]}
		d.Ledger.add(c, decisionPolicy)
	}
	for _, p := range message {
		d.Ledger.Gone.noteSentence(p.Sentence, row)
		if weight := statedWeight(p.Trimmed(), debated); weight > 0 {
			if quote, ok := p.quote(); ok {
				d.add(quote, weight+byUser+stake, row)
			}
		}
	}
	d.Topics.note(message, row)
}

// statedWeight says how much a user's sentence sounds like a decision or a fact.
// Users also report and wonder in the same words, so it must show an intent.
func statedWeight(s prose.Sentence, debated bool) float64 {
	switch {
	case s.Asks() || s.Has(prose.Hedge) && !s.Has(prose.Choice) || s.Has(prose.Standing) || s.Starts(prose.Condition) || s.Has(prose.Perusal):
		return 0
	case isFact(s):
		return max(saysFact, decisionWeight(s))
	case s.Has(prose.Choice), s.Has(prose.Intent) && s.Has(prose.Contrast|prose.Reason):
		return decisionWeight(s)
	case debated && (s.Has(prose.Intent|prose.Preference) || s.Starts(prose.Removal)) && len(s.Terms()) >= fewestOutcomeTerms &&
		!s.Has(prose.Chore|prose.Momentary):
		return standsConcluded + decisionWeight(s)
	}
	return 0
}

// isFact reports whether the sentence is a short statement of how the project is set up.
func isFact(s prose.Sentence) bool {
	const mostWords = 16
	if len(s.Words) == 0 || len(s.Words) > mostWords || s.Has(prose.Trouble|prose.Momentary|prose.Undone|prose.Deferral|prose.Narration|prose.Norm) {
		return false
	}
	stance := s.Stance()
	if len(stance.Values) == 1 && len(stance.Frame) > 0 && s.Words[0].Kind != prose.Number {
		return s.Has(prose.Copula) || s.Starts(prose.Change|prose.Directive|prose.Order) && slices.ContainsFunc(s.Words, isTo)
	}
	return s.Has(prose.Setup) && len(stance.Object) > 0 || s.Has(prose.Copula) && s.Has(prose.Change) && len(stance.Subject) > 0 && len(stance.Object) == 1 ||
		stance.Dropped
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
	if thread.Edits == 0 {
		thread.Talk++
		d.readProse(slices.DeleteFunc(message, func(p passage) bool { return !p.Has(prose.Choice) || !p.Has(prose.Person) && !p.Starts(prose.Choice) }), 0, row)
		return
	}
	for _, p := range message {
		d.Ledger.Gone.noteSentence(p.Sentence, row)
	}
	stake := thread.deliberation() + stakeEdits*math.Log2(float64(thread.Edits)) + bonus(thread.Chore || !thread.Product, stakeChore)
	*thread = discussion{Offer: thread.Offer, Report: cloneSHA(row.SHA)}
	found := outcomes(message)
	for i, outcome := range found {
		if outcome.Starts(prose.Done) && !outcome.Has(prose.Choice|prose.Contrast|prose.Reason|prose.Design) {
			found[i].weight += decisionBare
		}
	}
	d.addBest(found, quotesPerReport, stake, row)
}

// isConcept reports whether the passage is listed under a heading such as "Key decisions".
func isConcept(p passage) bool {
	return p.paragraph.Item && p.isUnder(prose.Concepts) && len(p.Terms()) >= fewestOutcomeTerms
}

func (d *decisions) readProse(message []passage, source float64, row *memory.Row) {
	var found []weighed
	for _, p := range message {
		if row.Role != memory.RoleDocument {
			d.Ledger.Gone.noteSentence(p.Sentence, row)
		}
		weight := decisionWeight(p.Sentence) + bonus(isConcept(p), standsConcept)
		if weight <= 0 || !isAssertion(p.Sentence) {
			continue
		}
		if quote, ok := p.quote(); ok && len(quote.Terms()) > fewestTerms {
			found = append(found, weighed{quote, weight + bonus(isClerical(quote), outcomeClerical)})
		}
	}
	d.addBest(found, quotesPerText, source, row)
}

// addBest enters the n best quotes of a row, once their topic is counted.
func (d *decisions) addBest(quotes []weighed, n int, source float64, row *memory.Row) {
	for i, quote := range quotes {
		quotes[i].weight += source + d.onTopic(quote.Sentence, row)
	}
	for _, quote := range best(quotes, n) {
		if quote.weight > 0 {
			d.Ledger.add(newClaim(quote.Sentence, quote.weight, row), decisionPolicy)
		}
	}
}

func (d *decisions) onTopic(s prose.Sentence, row *memory.Row) float64 {
	return decisionOnTopic * d.Topics.relevance(s.TermsWithParts(), row)
}

func (d *decisions) add(s prose.Sentence, weight float64, row *memory.Row) {
	d.Ledger.add(d.claim(s, weight, row), decisionPolicy)
}

func (d *decisions) claim(s prose.Sentence, weight float64, row *memory.Row) *claim {
	return newClaim(s, weight+d.onTopic(s, row), row)
}

// decisionWeight says how much the sentence sounds like a decision.
func decisionWeight(s prose.Sentence) float64 {
	return bonus(s.Has(prose.Choice), saysChoice) +
		bonus(s.Has(prose.Contrast), saysContrast) +
		bonus(s.Has(prose.Reason), saysReason) +
		bonus(s.Has(prose.Change), saysChange) +
		bonus(s.Has(prose.Design), saysDesign) +
		bonus(s.Has(prose.Upkeep|prose.Mended), decisionUpkeep) +
		bonus(s.IsVague(), decisionVague)
}

func (d *decisions) entries(room int) []memory.Entry { return d.Ledger.choose(decisionPolicy, room) }
