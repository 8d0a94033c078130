package extractive

import (
	"strings"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// What makes a user's sentence a rule. It takes the strongest mood that it has,
// and then each circumstance that applies.
const (
	moodStanding   = 3.2 // "always", "from now on"
	moodPreference = 2.0 // "I'd rather", "we don't"
	moodBan        = 1.6 // "don't": mostly about the task at hand, so not enough alone
	moodNorm       = 1.4 // "should", "make sure"
	moodDirective  = 1.1 // "use", "keep"
	moodTerse      = 1.2 // a convention with no verb of command: "tabs, not spaces"
	moodRestraint  = 1.0 // a request that sets a limit: "can you … without …"

	ruleExplicit   = 0.4  // a ban says just what is banned
	ruleMust       = 0.4  // a norm says "must"
	ruleGeneral    = 0.7  // it speaks of every case
	ruleGeneric    = 0.9  // it is short and about no one thing: "use single quotes"
	rulePractice   = 0.6  // it is about a way of working
	ruleWritten    = 1.5  // it is to go into an agent's instruction file
	ruleContrast   = 0.9  // it names what not to do as well
	ruleReason     = 0.3  // it says why
	ruleShared     = 0.5  // it speaks for the team: "we should"
	ruleCorrection = 0.7  // it corrects the agent, or refuses a call
	ruleReaction   = 0.3  // it answers work that the agent has just done
	ruleHedged     = -1.2 // the user is unsure
	ruleSpecific   = -0.2 // for each name past the first
	ruleTask       = -0.9 // it asks for a change, which is over once made
	ruleStep       = -0.8 // it is one step of a task
	ruleLooks      = -0.6 // it is about how one screen looks
	ruleVague      = -0.6 // it is about "the script"
)

var rulePolicy = policy{floor: 2, decay: 0.3, halfLife: 60 * day}

// rules finds what the user wants done always or never. It quotes only a person's own words.
type rules struct {
	Ledger ledger
	Habits habits
	// Worked says, for each session, whether the agent has edited since the user last spoke.
	Worked threads[bool]
}

func (r *rules) read(row *memory.Row) {
	switch row.Role {
	case memory.RoleCall:
		r.Ledger.Gone.noteCall(row)
		if row.Action == memory.ActionEdit {
			*r.Worked.of(row) = true
		}
	case memory.RoleUser:
		r.readUser(row)
	}
}

func (r *rules) readUser(row *memory.Row) {
	message := userPassages(row)
	if len(message) == 0 {
		return
	}
	worked := r.Worked.of(row)
	corrects := row.Via == memory.ViaRejection || message[0].Starts(prose.Correction)
	setting := bonus(corrects, ruleCorrection) + bonus(*worked, ruleReaction)
	*worked = false

	if refusal, ok := refusalIn(row); ok {
		r.Ledger.add(newClaim(refusal, moodBan+setting, row), rulePolicy)
		return
	}
	for _, p := range message {
		r.Ledger.Gone.noteSentence(p.Sentence, row)
		if row.Via == memory.ViaAnswer && !p.Has(prose.Standing|prose.Ban|prose.Preference|prose.Norm) {
			continue // an option's label, which means nothing without its question
		}
		quote, weight, whole := ruleIn(p)
		if weight < moodBan {
			r.Habits.note(p.Sentence, row)
		}
		if whole && (weight > 0 || isNews(p.Sentence)) {
			r.Ledger.add(newClaim(quote, bonus(weight > 0, weight+setting+bonus(isStep(p), ruleStep)), row), rulePolicy)
		}
	}
}

// ruleIn returns the rule that a passage holds, which may be only its later
// clauses: "can you change this? we don't want …". Without one it returns the
// passage's own quote, with no weight.
func ruleIn(p prose.Passage) (quote prose.Sentence, weight float64, whole bool) {
	quote, whole = p.Quote()
	if weight = ruleWeight(p.Sentence); weight > 0 && whole || p.Starts(prose.Condition) {
		if rule, ok := afterErrand(quote); ok {
			return rule, max(weight, ruleWeight(rule)), true
		}
		return quote, weight, whole
	}
	if weight > 0 {
		if rule, ok := withoutAside(p.Trimmed()); ok && ruleWeight(rule) > 0 {
			return rule, weight, true
		}
	}
	const cues = prose.Standing | prose.Preference | prose.Ban | prose.Request
	for i, w := range p.Words {
		if i == 0 || !w.Opens || w.Quoted || w.Cues&cues == 0 {
			continue
		}
		if clause := p.From(i); ruleWeight(clause) > 0 && prose.IsWhole(clause) && !clause.Dangles() {
			return clause, ruleWeight(clause), true
		}
	}
	return quote, weight, whole
}

// ruleWeight says how much the sentence sounds like a rule, or zero if not at all.
func ruleWeight(s prose.Sentence) float64 {
	requests := s.Starts(prose.Request | prose.Order)
	if s.Has(prose.Momentary) && !s.Has(prose.Standing) || s.Asks() && (!requests || s.Has(prose.Chore)) || isSighting(s) {
		return 0
	}
	routine := isRoutine(s)
	mood := max(
		bonus(s.Has(prose.Standing), moodStanding),
		bonus(s.Has(prose.Preference) || endsHabit(s), moodPreference),
		bonus(s.Has(prose.Ban) || prose.IsBareBan(s) || s.Says("leave") && s.Says("alone"), moodBan+bonus(len(s.Terms()) > prose.FewestTerms || s.Names() > 0, ruleExplicit)),
		bonus(s.Has(prose.Norm) && !s.Asks(), moodNorm+bonus(s.Says("must"), ruleMust)),
		bonus(s.Has(prose.Directive) && !isRemark(s) || routine, moodDirective),
		bonus(isTerseRule(s), moodTerse),
		bonus(requests && s.Has(prose.Restraint) && s.Has(prose.Practice), moodRestraint),
	)
	if mood == 0 {
		return 0
	}
	weight := max(0, mood+
		max(bonus(s.Has(prose.General) || routine, ruleGeneral), bonus(isGeneric(s), ruleGeneric))+
		bonus(s.Has(prose.Practice) || routine, rulePractice)+
		bonus(isForInstructions(s), ruleWritten)+
		bonus(s.Has(prose.Contrast), ruleContrast)+
		bonus(s.Has(prose.Reason), ruleReason)+
		bonus(s.Has(prose.Shared), ruleShared)+
		bonus(s.Has(prose.Hedge) && !s.Has(prose.Preference) && !s.Starts(prose.Request), ruleHedged)+
		bonus(!s.Asks() && strings.Contains(s.Text, "?)"), ruleHedged)+
		bonus(s.IsVague() && !s.Has(prose.Practice) || isSlight(s), ruleVague)+
		bonus((s.Has(prose.Change) || isAfterthought(s)) && mood < moodPreference || isErrand(s) && !routine, ruleTask)+
		ruleSpecific*float64(max(0, s.Names()-1)))
	if !s.Has(prose.Looks) || s.Has(prose.Practice) {
		return weight
	}
	// How a screen should look is worth keeping while there is room. An order to change it is not.
	return max(weight+ruleLooks, bonus(s.Has(prose.Norm|prose.Contrast), min(weight, moodBan+ruleExplicit)))
}

// isStep reports whether the passage is listed under a request.
func isStep(p prose.Passage) bool {
	return p.Paragraph.Item && prose.Parse(p.Paragraph.Under).Has(prose.Request|prose.Order)
}

// isNews reports whether the sentence tells of a change, which may overrule a rule without being one.
func isNews(s prose.Sentence) bool {
	return (s.Has(prose.Change|prose.Contrast|prose.Removal) || isFact(s)) && !s.Has(prose.Hedge|prose.Momentary) && !s.Asks()
}

func (r *rules) entries(room int) []memory.Entry {
	stated, habits := r.Ledger.choose(rulePolicy, room), r.Habits.entries()
	for i := range stated {
		stated[i].Text = prose.Unasked(stated[i].Text)
	}
	// Habits follow the best few of the stated rules.
	const lead = 4
	cut := min(lead, len(stated))
	return fill(append(append(stated[:cut:cut], habits...), stated[cut:]...), room)
}
