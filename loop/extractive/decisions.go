package extractive

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// What makes a sentence a decision: what it says, and then where it stands.
const (
	saysChoice   = 2.0 // "we decided"
	saysContrast = 0.9 // "instead of"
	saysReason   = 0.9 // "because"
	saysBoth     = 0.3 // "A instead of B, because"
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
	mostTalk   = 3    // exchanges that count
	debate     = 2    // exchanges that make a debate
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
	// Void lists the last documents whose status was superseded.
	Void []string `json:",omitempty"`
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
		if gist, ok := planGist(row.Text); ok {
			d.add(gist, standsGist+decisionWeight(gist), row)
		}
		d.readProse(prose.Passages(row.Text), byPlan, row)
	case memory.RoleDocument:
		d.readSection(row)
	case memory.RoleCommit:
		d.readProse(prose.Passages(row.Text), byCommit, row)
	case memory.RoleSummary:
		d.readProse(slices.DeleteFunc(prose.Passages(row.Text), func(p prose.Passage) bool { return !isConcept(p) }), 0, row)
	case memory.RoleAssistant:
		if row.Closing && !row.Subagent {
			d.readClosing(row)
		} else if !row.Subagent && strings.Contains(row.Text, " because ") {
			d.readAside(prose.Passages(row.Text), row)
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

// readSection reads a section of a document, unless an earlier one gave its status as no longer in force.
func (d *decisions) readSection(row *memory.Row) {
	message := prose.Passages(row.Text)
	for _, p := range message {
		if status := p.Words; len(status) > 0 && (status[0].Text == "status" || p.Leads && strings.EqualFold(p.Paragraph.Under, "status")) {
			d.Void = slices.DeleteFunc(d.Void, func(source string) bool { return source == row.Source })
			if p.Says("superseded", "deprecated", "rejected", "withdrawn", "obsolete") {
				d.Void = lastOf(append(d.Void, strings.Clone(row.Source)), liveSessions)
			}
		}
	}
	if !slices.Contains(d.Void, row.Source) {
		d.readProse(message, byDocument, row)
	}
}

// isConcept reports whether the passage is listed under a heading such as "Key decisions".
func isConcept(p prose.Passage) bool {
	return p.Paragraph.Item && p.IsUnder(prose.Concepts) && len(p.Terms()) >= fewestOutcomeTerms
}

// isRecorded reports whether the passage opens, or is listed in, a section headed "Decision".
func isRecorded(p prose.Passage) bool {
	return p.Title != nil && p.Title.Says("decision", "decisions") && (p.Leads || p.Paragraph.Item && len(p.Previous.Words) == 0)
}

func (d *decisions) readProse(message []prose.Passage, source float64, row *memory.Row) {
	var found []weighed
	for _, p := range message {
		if row.Role != memory.RoleDocument {
			d.Ledger.Gone.noteSentence(p.Sentence, row)
		}
		weight := decisionWeight(p.Sentence) + bonus(isConcept(p), standsConcept)
		if row.Role == memory.RoleDocument && isRecorded(p) {
			weight = max(weight, saysChoice)
		}
		if weight <= 0 || !isAssertion(p.Sentence) || isCheck(p) {
			continue
		}
		if quote, ok := p.Quote(); ok && len(quote.Terms()) > prose.FewestTerms && !quote.LacksSubject() && !isPseudocode(quote) && !isFileNote(quote) {
			found = append(found, weighed{quote, weight + bonus(isClerical(quote), outcomeClerical)})
		}
	}
	d.addBest(found, quotesPerText, source, row)
}

// isCheck reports whether the passage is a step by which work is to be checked.
func isCheck(p prose.Passage) bool {
	return p.IsUnder(prose.Verdict) || p.SaysFirst("run", "verify", "check")
}

// isPseudocode reports whether the sentence is a step of an algorithm: "if the file exists → skip it".
func isPseudocode(s prose.Sentence) bool {
	return s.Starts(prose.Condition) && strings.Contains(s.Text, "→")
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

// overruleWith enters a sentence that is shown only if it takes the place of a decision.
func (d *decisions) overruleWith(p prose.Passage, row *memory.Row) {
	if quote, ok := p.Quote(); ok && !quote.Asks() {
		d.Ledger.add(newClaim(quote, 0, row), decisionPolicy)
	}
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
