package extractive

import (
	"slices"

	"github.com/mem-engine/mem/internal/ledger"
	"github.com/mem-engine/mem/internal/prose"
)

// The confidence that a statement needs for the project's memory, by who said it and how often.
const (
	// A user's request proves itself by a word that binds, or by being made again. Twice may be a second try.
	insistedOn, saidOften = 0.32, 0.18
	// With no word that binds, a rule and an order for the moment look alike.
	saidInPassing = 0.36
	// Work that the user puts off leaves the brief by itself, when it is done or old.
	putOff = 0.28
	// What an agent says is the likeliest to be untrue by now, and a fault that it found most of all.
	saidByAgent, foundByAgent = 0.38, 0.48
)

// youthEase is how much less a habit needs in a new history, where little is repeated by chance.
const youthEase = 0.5

// habitSessions is how many sessions must make a request for it to be a habit.
const habitSessions = 3

// isFirm reports whether a statement is sure enough for the project's memory. Its confidence is the geometric
// mean of three chances: that its wording is wanted, that it lasts, and that its history makes it worth a line.
// Fresh is the share of it that the entries before it do not say.
func isFirm(c ledger.Chosen, fresh, youth float32) bool {
	worth := c.Worth * fresh
	if c.Sure || c.Weight > 0 {
		return c.Sure || worth >= firmWorth
	}
	var needed float32
	switch sessions := c.Sessions(true); {
	case c.NamesOneCase(), !c.Typed() && c.Mended() && c.Sessions(false) < habitSessions:
		return false
	case !c.Typed() && c.Class == prose.Pitfall:
		needed = foundByAgent
	case !c.Typed():
		needed = saidByAgent
	case c.Class == prose.OpenWork:
		needed = putOff
	case c.Class == prose.Rule && sessions >= habitSessions:
		needed = saidOften * (1 - float32(youthEase*youth))
	case c.Class == prose.Rule && (sessions > 1 || prose.Parse(c.Text).Insists()):
		needed = insistedOn
	default:
		needed = saidInPassing
	}
	return c.Wanted()*max(c.Lasts, c.Worth)*worth >= needed*needed*needed
}

// isRepeat reports whether a request is another wording of a habit. One that insists may differ in the word that matters.
func isRepeat(c ledger.Chosen, offered []*ledger.Statement) bool {
	return c.Class == prose.Rule && slices.ContainsFunc(offered, c.Overlaps) && !prose.Parse(c.Text).Insists()
}
