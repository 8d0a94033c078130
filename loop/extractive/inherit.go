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
	meanings := make([]prose.Meaning, len(mined))
	for i, entry := range mined {
		meanings[i] = prose.Parse(entry.Text).Meaning()
	}
	kept = slices.DeleteFunc(inherited, func(old memory.Entry) bool {
		was := prose.Parse(old.Text).Meaning()
		for i, now := range meanings {
			if mined[i].Text == old.Text || now.Restates(&was) ||
				!mined[i].Date.Before(old.Date) && now.Overrules(&was.Stance) {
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
