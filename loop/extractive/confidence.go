package extractive

import (
	"slices"

	"github.com/mem-engine/mem/internal/ledger"
	"github.com/mem-engine/mem/internal/prose"
)

// The worth that a statement needs for the project's memory. Being said again is the best
// proof that it lasts, so each kind has a bar for one session, for two, and for more.
var (
	// With no word that binds, a rule and an order for the moment look alike.
	barsOfRequests, barsOfBindingWords = bars{0.5, 0.25, 0.2}, bars{0.3, 0.2, 0.12}
	// An answer to the agent's question is for that task, until it is given again.
	barsOfAnswers = bars{1, 0.17, 0.17}
	// What an agent reports is likelier to be untrue by now than what the user states.
	barsOfUsersFacts, barsOfAgentsWords = bars{0.35, 0.35, 0.2}, bars{0.48, 0.35, 0.2}
)

type bars [ledger.HabitSessions]float32

const (
	// putOff is the worth that a user's open work needs. It leaves the brief by itself, when it is done or old.
	putOff = 0.28
	// variedHabit is the worth that a request needs if its sessions word it differently.
	variedHabit = 0.45
	// firmSound is how much what a user said once must sound like a rule. In a young history
	// it has had no time to be said again, and needs only youngSound.
	firmSound, youngSound = 0.55, 0.3
)

// isFirm reports whether a statement is sure enough for the project's memory, given
// the worth that it has beside the entries before it.
func isFirm(l *ledger.Ledger, c ledger.Chosen, worth float32) bool {
	sessions := l.ProvingSessions(c)
	soundsFirm := c.Wanted() >= firmSound || c.Wanted() >= youngSound && l.IsYoung() && !c.Foreign
	reaches := func(b bars) bool { return worth >= b[min(sessions, len(b))-1] }
	switch {
	case c.Sure:
		// Most that a long history requires of a thing is one feature's, and has since been built.
		return !c.Typed() || l.IsYoung() || sessions > 1 || soundsFirm || !c.Parsed().RequiresOfAThing()
	case c.Weight > 0:
		return worth >= firmWorth
	case c.NamesOneCase():
		return false
	case !c.Typed():
		return reaches(barsOfAgentsWords) && (sessions >= ledger.HabitSessions || !c.Mended())
	case c.Class == prose.OpenWork:
		return worth >= putOff
	case c.Answers():
		return reaches(barsOfAnswers)
	case c.IsChoreOrRelease(), c.IsForNow():
		return false
	case c.Instructs() && worth >= variedHabit && l.IsAskedInAnyWords(c):
		return true
	case sessions == 1 && (!soundsFirm || c.Parsed().HoldsWorkBack()), sessions > 1 && c.Class == prose.Rule && !c.Instructs():
		return false
	case c.Binds():
		return reaches(barsOfBindingWords) && !c.Parsed().EndsPointing()
	case c.Instructs():
		return reaches(barsOfRequests)
	}
	return c.Class != prose.Rule && reaches(barsOfUsersFacts)
}

// isRepeat reports whether a request is another wording of a habit. One that insists may differ in the word that matters.
func isRepeat(c ledger.Chosen, offered []*ledger.Statement) bool {
	return c.Typed() && slices.ContainsFunc(offered, c.Overlaps) && !c.Parsed().Insists()
}
