package extractive

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// What makes a sentence a pitfall.
const (
	saysCause   = 1.8 // "the root cause is"
	saysQuirk   = 1.4 // "silently", "doesn't support"
	saysTrouble = 0.9 // "fails"
	saysWhy     = 1.1 // "because", with trouble or a quirk
	saysChronic = 0.9 // "flaky", "in CI"
	saysRemedy  = 0.6 // "the workaround"

	pitfallTooling  = 0.7  // it is about the tools or the machine
	pitfallNamed    = 0.3  // it names what goes wrong
	pitfallClosing  = 0.3  // it is a conclusion, not a guess along the way
	pitfallByUser   = 0.5  // the user took the trouble to say it
	pitfallOnTopic  = 1.0  // at most, for being about what the user asked
	pitfallPassing  = -1.8 // it is a slip of the day, or reports the cure
	pitfallOver     = -0.7 // it tells of a bug in the project's own code, in the past tense
	pitfallVague    = -0.8 // it is about "the test"
	pitfallListed   = -0.7 // it is an item of a list, often a fragment
	pitfallSupposed = -0.5 // it starts with "if"

	// fewestPitfallTerms is the least that can name both a symptom and a cause.
	fewestPitfallTerms = 4
)

var pitfallPolicy = policy{floor: 2, decay: 0.4, halfLife: 45 * day}

// pitfalls finds what failed or surprised, with the cause or the fix.
type pitfalls struct {
	Ledger  ledger
	Repairs repairs
	Commits commits
	Topics  topics
}

func (p *pitfalls) read(row *memory.Row) {
	if c := p.Repairs.read(row); c != nil {
		p.Ledger.add(c, pitfallPolicy)
	}
	switch row = p.Commits.resolve(row); {
	case row.Role == memory.RoleNote:
		if c := noteClaim(row, memory.QueryPitfalls); c != nil {
			p.Ledger.add(c, pitfallPolicy)
		}
	case row.Role == memory.RoleUser:
		message := userPassages(row)
		p.Topics.note(message, row)
		p.readProse(message, pitfallByUser, row)
	case isAgentProse(row), row.Role == memory.RolePlan, row.Role == memory.RoleDocument, row.Role == memory.RoleCommit:
		message := prose.Passages(row.Text)
		if row.Closing && prose.Mentions(message[:min(len(message), reportOpening)], prose.Done|prose.Verdict) {
			p.settle(sessionOf(row))
		}
		p.readProse(message, bonus(row.Closing || row.Role != memory.RoleAssistant, pitfallClosing), row)
	case row.Role == memory.RoleCall:
		p.Ledger.Gone.noteCall(row)
	}
}

// settle marks down the bugs that a session found before it reported work done:
// they are likely fixed. A trap in the tools is still there.
func (p *pitfalls) settle(session sessionID) {
	for _, c := range p.Ledger.Claims {
		if c.Fixable && c.Sessions == 1 && c.Recent[0] == session {
			c.Contested = true
		}
	}
}

func (p *pitfalls) readProse(message []prose.Passage, source float64, row *memory.Row) {
	var found []weighed
	for i, passage := range message {
		if row.Role != memory.RoleDocument {
			p.Ledger.Gone.noteSentence(passage.Sentence, row)
		}
		passage.Sentence = withoutVerdict(passage.Sentence)
		weight := pitfallWeight(passage)
		if row.Role == memory.RoleDocument && passage.Paragraph.Item && len(passage.Previous.Words) == 0 && passage.IsUnder(prose.Cause) {
			weight = max(weight, saysCause+pitfallByUser)
		}
		if weight == 0 {
			continue
		}
		quote, ok := passage.Quote()
		if ok && len(quote.TermsOutside(prose.Cause)) >= fewestPitfallTerms && !narrates(quote) {
			if i+1 < len(message) {
				quote = withRemedy(quote, message[i+1])
			}
			found = append(found, weighed{quote, weight + source + pitfallOnTopic*p.Topics.relevance(quote.Terms(), row)})
		}
	}
	for _, quote := range best(found, max(quotesPerReport, quotesPerText*btoi(row.Role == memory.RoleDocument))) {
		c := newClaim(quote.Sentence, quote.weight, row)
		c.Fixable = !quote.Has(prose.Tooling | prose.Quirk | prose.Chronic)
		p.Ledger.add(c, pitfallPolicy)
	}
}

// withoutVerdict returns the second half of "The change is correct; the suite is flaky in CI".
func withoutVerdict(s prose.Sentence) prose.Sentence {
	if first, second, found := strings.Cut(s.Text, "; "); found && prose.Parse(first).Says("correct", "fine", "passes", "passed") {
		return prose.Parse(second)
	}
	return s
}

// narrates reports whether the sentence is about the two who are talking. The
// "you" of "fails if you run it twice" or "you need to" is anyone.
func narrates(s prose.Sentence) bool {
	for i, w := range s.Words {
		anyone := w.Text == "you" && (w.Cues&prose.Remedy != 0 || i > 0 && slices.Contains([]string{"if", "when", "unless"}, s.Words[i-1].Text))
		if w.Cues&prose.Narration != 0 && !anyone {
			return true
		}
	}
	return false
}

// withRemedy joins a pitfall to the sentence after it, if that gives the fix and there is room.
func withRemedy(pitfall prose.Sentence, next prose.Passage) prose.Sentence {
	if len(next.Previous.Words) > 0 && next.Has(prose.Remedy) && !next.Has(prose.Hedge|prose.Elsewhere) && !next.Asks() && !narrates(next.Sentence) {
		if both := prose.Parse(pitfall.Text + " " + next.Text); prose.IsWhole(both) {
			return both
		}
	}
	return pitfall
}

// failsWithout knows "the build fails without a JDK" and "without it, the build fails".
func failsWithout(s prose.Sentence) bool {
	at := slices.IndexFunc(s.Words, func(w prose.Word) bool { return w.Text == "without" || w.Text == "unless" })
	return at >= 0 && (s.Words[at].Opens || s.Words[at-1].Cues&prose.Trouble != 0)
}

// isOwnSlip reports whether the sentence tells of an edit that went wrong, which the next one put right.
func isOwnSlip(s prose.Sentence) bool {
	return !s.Has(prose.Quirk|prose.Chronic) &&
		(s.Says("sed", "edit", "typo") && s.Has(prose.Trouble) || s.Says("missing", "unused") && s.Says("import", "colon", "bracket", "brace", "comma"))
}

// isNag knows "it still fails in CI", which gives no cause.
func isNag(s prose.Sentence) bool {
	return s.Says("still") && !s.Has(prose.Cause|prose.Reason|prose.Quirk|prose.Remedy)
}

// pitfallWeight says how much the sentence sounds like a pitfall, or zero if not at all.
func pitfallWeight(p prose.Passage) float64 {
	diagnoses := p.Has(prose.Cause) || (p.Leads || p.Has(prose.Quirk)) && !p.Paragraph.Item && p.IsUnder(prose.Cause)
	mends := p.Starts(prose.Mended) && p.Has(prose.Tooling) && p.Says("by")
	requires := p.Has(prose.Tooling) && failsWithout(p.Sentence)
	explains := p.Has(prose.Trouble) && (requires || p.Has(prose.Reason|prose.Chronic|prose.Remedy)) || mends
	if !diagnoses && !explains && !p.Has(prose.Quirk) || p.Asks() || p.Has(prose.Hedge|prose.Proposal) || p.Starts(prose.Order) || isOwnSlip(p.Sentence) || isNag(p.Sentence) ||
		p.Starts(prose.Done) && !mends || p.Has(prose.Contrast) && p.Starts(prose.Person) {
		return 0
	}
	return max(0, bonus(diagnoses || mends, saysCause)+
		bonus(p.Has(prose.Quirk), saysQuirk)+
		bonus(p.Has(prose.Trouble), saysTrouble)+
		bonus(p.Has(prose.Reason) || requires, saysWhy)+
		bonus(p.Has(prose.Chronic), saysChronic)+
		bonus(p.Has(prose.Remedy), saysRemedy)+
		bonus(p.Has(prose.Tooling), pitfallTooling)+
		bonus(p.Names() > 0, pitfallNamed)+
		bonus(p.Has(prose.Passing), pitfallPassing)+
		bonus(p.IsVague() || p.LacksSubject() && !p.Has(prose.Tooling), pitfallVague)+
		bonus(p.Says("was", "were") && !p.Has(prose.Tooling|prose.Quirk|prose.Chronic), pitfallOver)+
		bonus(p.Paragraph.Item, pitfallListed)+
		bonus(p.Starts(prose.Condition), pitfallSupposed))
}

func (p *pitfalls) entries(room int) []memory.Entry { return p.Ledger.choose(pitfallPolicy, room) }
