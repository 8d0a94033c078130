package extractive

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/ledger"
	"github.com/mem-engine/mem/memory"
)

const (
	// firmCommands is the part of the query's room that it offers to the project's memory, and mostFirmCommands how many.
	firmCommands, mostFirmCommands = 0.15, 7
	// fewCommands is how many it offers, if it can, even of those that say little.
	fewCommands = 2
	// plainWords is the most words in a command that names its job and no more, as "mvn clean install" does.
	plainWords = 3
)

func (c *commands) entries(room int) []memory.Entry {
	shown := c.shown()
	var offered []*usage
	left := int(firmCommands * float64(room))
	offer := func(most int, eligible func(*usage) bool) {
		for i, u := range shown {
			size := len(u.wording())
			if len(offered) >= most || size > left || u.Hearsay || u.minor || u.isHidden() || !eligible(u.usage) {
				continue
			}
			repeats := slices.ContainsFunc(offered, u.doesJobOf) || slices.ContainsFunc(shown[i+1:], func(later shownCommand) bool {
				return !later.minor && u.isRunBy(later.usage) && later.worth > u.worth/2
			})
			if !repeats {
				offered, left = append(offered, u.usage), left-size
			}
		}
	}
	offer(mostFirmCommands, func(u *usage) bool { return !u.Commonplace && !u.mayBeErrand() })
	offer(fewCommands, func(u *usage) bool {
		return u.Routine && (u.Sessions > 1 || !u.mayBeErrand() || len(shown) == 1)
	})

	var firm, tentative []memory.Entry
	for _, u := range shown {
		entry := u.entry(u.wording())
		if entry.Tentative = !slices.Contains(offered, u.usage); entry.Tentative {
			tentative = append(tentative, entry)
		} else {
			firm = append(firm, entry)
		}
	}
	return fill(append(firm, tentative...), room)
}

// isHidden reports whether a command lies in a hidden folder, and so is another tool's own step.
func (u *usage) isHidden() bool {
	return strings.HasPrefix(u.Line, ".") && !strings.HasPrefix(u.Line, "./") && !strings.Contains(u.Line, "/bin/")
}

// mayBeErrand reports whether too few sessions ran a command to tell that it served more than one piece of work.
func (u *usage) mayBeErrand() bool {
	needed := ledger.HabitSessions
	switch {
	case u.Installs, u.OnSources && (u.File == "" || !u.Varies):
	case u.Routine && (u.Script || !u.Aimed && len(strings.Fields(u.Line)) <= plainWords), u.Commonplace, u.Purpose != "":
		needed = 1
	case strings.HasPrefix(u.Line, "./"):
		needed = 2
	}
	return u.Sessions < needed
}
