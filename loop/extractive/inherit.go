package extractive

import (
	"slices"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// inherit deals the inherited entries in among the mined ones, turn about. It
// also returns those still worth keeping: the ones that no mined entry repeats
// or overrules.
func inherit(mined, inherited []memory.Entry) (all, kept []memory.Entry) {
	if len(inherited) == 0 {
		return mined, nil
	}
	meanings := make([]meaning, len(mined))
	for i, entry := range mined {
		meanings[i] = meaningOf(prose.Parse(entry.Text))
	}
	kept = slices.DeleteFunc(inherited, func(old memory.Entry) bool {
		was := meaningOf(prose.Parse(old.Text))
		for i, now := range meanings {
			if mined[i].Text == old.Text || now.restates(was) ||
				!mined[i].Date.Before(old.Date) && now.stance.Overrules(was.stance) {
				return true
			}
		}
		return false
	})
	for i := range max(len(mined), len(kept)) {
		if i < len(kept) {
			all = append(all, kept[i])
		}
		if i < len(mined) {
			all = append(all, mined[i])
		}
	}
	return all, kept
}
