package extractive

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/ledger"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// The worth that a statement needs for the project's memory, by who said it and how often.
const (
	// A user's request proves itself by a word that binds, or by being made again. Twice may be a second try.
	insistedOn, saidOften = 0.27, 0.2
	// With no word that binds, a rule and an order for the moment look alike.
	saidInPassing = 0.35
	// Work that the user puts off leaves the brief by itself, when it is done or old.
	putOff = 0.28
	// What an agent says is the likeliest to be untrue by now, unless other sessions met the same.
	foundOnce, foundTwice, foundOften = 0.48, 0.35, 0.25
)

const (
	// youthEase is how much less a habit needs in a new history, where little is repeated by chance.
	youthEase = 0.5
	// grown is the youth below which a history has had time for a habit to show on several days.
	grown = 0.4
	// mostHabits is how many requests are offered only because they are often made.
	mostHabits = 5
)

// isFirm reports whether a statement is sure enough for the project's memory.
// Fresh is the share of it that the entries before it do not say.
func isFirm(c ledger.Chosen, fresh, youth float32) bool {
	worth, sessions := c.Worth*fresh, c.Sessions(c.Typed())
	if youth < grown && c.InOneSitting() {
		sessions = 1
	}
	habitual := sessions >= ledger.HabitSessions
	switch {
	case c.Sure || c.Weight > 0:
		return c.Sure || worth >= firmWorth
	case c.NamesOneCase(), worth < saidOften*(1-float32(youthEase*youth)):
		return false
	case !c.Typed():
		needed := [ledger.HabitSessions]float32{foundOnce, foundTwice, foundOften}[min(sessions, ledger.HabitSessions)-1]
		return worth >= needed && (habitual || !c.Mended())
	case c.Class == prose.OpenWork:
		return worth >= putOff
	}
	switch said := prose.Parse(c.Text); {
	case said.OrdersRelease():
		return false
	case c.Class == prose.Rule && habitual && said.Instructs():
		return true
	case c.Wanted() < leastSound, said.EndsPointing():
		return false
	case c.Class == prose.Rule && said.Insists():
		return worth >= insistedOn
	}
	return worth >= saidInPassing
}

// isHabitTooMany reports whether an entry is labelled as often asked, when enough are.
func isHabitTooMany(entry memory.Entry, firm []memory.Entry) bool {
	often := func(e memory.Entry) bool { return strings.HasPrefix(e.Text, prose.OftenAsked) }
	return often(entry) && len(lists.Filter(firm, often)) >= mostHabits
}

// isRepeat reports whether a request is another wording of a habit. One that insists may differ in the word that matters.
func isRepeat(c ledger.Chosen, offered []*ledger.Statement) bool {
	return c.Class == prose.Rule && slices.ContainsFunc(offered, c.Overlaps) && !prose.Parse(c.Text).Insists()
}
