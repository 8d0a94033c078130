package extractive

import (
	"github.com/mem-engine/mem/loop/extractive/internal/prose"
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

	pitfallNamed   = 0.4  // it names what goes wrong
	pitfallClosing = 0.3  // it is a conclusion, not a guess along the way
	pitfallByUser  = 0.5  // the user took the trouble to say it
	pitfallUpkeep  = -0.8 // it is about a test or a lint finding of the day

	// fewestPitfallTerms is the least that can name both a symptom and a cause.
	fewestPitfallTerms = 4
)

var pitfallPolicy = policy{floor: 2, decay: 0.4, halfLife: 45 * day}

// pitfalls finds what failed or surprised, with the cause or the fix.
type pitfalls struct {
	Ledger  ledger
	Repairs repairs
}

func (p *pitfalls) read(row *memory.Row) {
	if c := p.Repairs.read(row); c != nil {
		p.Ledger.add(c, pitfallPolicy)
	}
	switch {
	case row.Role == memory.RoleNote:
		if c := noteClaim(row, memory.QueryPitfalls); c != nil {
			p.Ledger.add(c, pitfallPolicy)
		}
	case row.Role == memory.RoleUser:
		if len(row.Text) <= pastedLength {
			p.readProse(userPassages(row), pitfallByUser, row)
		}
	case isAgentProse(row), row.Role == memory.RolePlan, row.Role == memory.RoleDocument:
		p.readProse(passages(row.Text), bonus(row.Closing, pitfallClosing), row)
	default:
		p.Ledger.Gone.noteCall(row)
		if message := commitMessage(row); message != "" {
			p.readProse(passages(message), pitfallClosing, row)
		}
	}
}

func (p *pitfalls) readProse(message []passage, source float64, row *memory.Row) {
	for _, passage := range message {
		if row.Role != memory.RoleDocument {
			p.Ledger.Gone.noteSentence(passage.Sentence, row)
		}
		weight := pitfallWeight(passage.Sentence)
		if weight == 0 {
			continue
		}
		quote, ok := passage.quote()
		if ok && len(quote.Terms()) >= fewestPitfallTerms && !quote.Has(prose.Narration) {
			p.Ledger.add(newClaim(quote, weight+source, row), pitfallPolicy)
		}
	}
}

// pitfallWeight says how much the sentence sounds like a pitfall, or zero if not at all.
func pitfallWeight(s prose.Sentence) float64 {
	explained := s.Has(prose.Trouble) && s.Has(prose.Reason|prose.Chronic|prose.Remedy)
	if !explained && !s.Has(prose.Cause|prose.Quirk) || s.Asks() || s.Has(prose.Hedge|prose.Proposal) {
		return 0
	}
	return max(0, bonus(s.Has(prose.Cause), saysCause)+
		bonus(s.Has(prose.Quirk), saysQuirk)+
		bonus(s.Has(prose.Trouble), saysTrouble)+
		bonus(s.Has(prose.Reason), saysWhy)+
		bonus(s.Has(prose.Chronic), saysChronic)+
		bonus(s.Has(prose.Remedy), saysRemedy)+
		bonus(s.Names() > 0, pitfallNamed)+
		bonus(s.Has(prose.Upkeep) && !s.Has(prose.Chronic), pitfallUpkeep))
}

func (p *pitfalls) entries(room int) []memory.Entry { return p.Ledger.choose(pitfallPolicy, room) }
