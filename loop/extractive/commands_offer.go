package extractive

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/ledger"
	"github.com/mem-engine/mem/internal/shell"
	"github.com/mem-engine/mem/memory"
)

const (
	// firmCommands is the part of the query's room that it offers to the project's memory, and mostFirmCommands how many.
	firmCommands, mostFirmCommands = 0.15, 7
	// fewCommands is how many it offers, if it can, even of those that say little.
	fewCommands = 2
)

func (c *commands) entries(room int) []memory.Entry {
	shown := c.shown()
	var offered []*usage
	left := int(firmCommands * float64(room))
	offer := func(most int, eligible func(*usage) bool) {
		for i, u := range shown {
			size := len(u.wording())
			if len(offered) >= most || size > left || u.Hearsay || u.minor || !eligible(u.usage) {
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
	offer(fewCommands, func(u *usage) bool { return u.Routine })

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

// mayBeErrand reports whether a command may have served one piece of work, or another tool's
// own steps: few sessions ran it on one file or for no known job, or it lies in a hidden folder.
func (u *usage) mayBeErrand() bool {
	if strings.HasPrefix(u.Line, ".") && !strings.HasPrefix(u.Line, "./") && !strings.Contains(u.Line, "/bin/") {
		return true
	}
	oneSource := u.File != "" && !u.Varies && !shell.IsManifest(u.File)
	return u.Sessions < ledger.HabitSessions && (oneSource || !u.Routine && !strings.HasPrefix(u.Line, "./"))
}
