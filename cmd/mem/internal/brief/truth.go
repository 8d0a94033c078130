package brief

import (
	"slices"
	"time"

	"github.com/mem-engine/mem/internal/git"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
)

// staleAfter is how long open work may lie untouched and still be called open.
const staleAfter = 30 * 24 * time.Hour

// Reason is why an entry is left out of a brief.
type Reason string

// The reasons.
const (
	AlreadyStated Reason = "already_stated"
	MissingFile   Reason = "missing_file"
	Stale         Reason = "stale"
	OtherBranch   Reason = "other_branch"
	NoRoom        Reason = "no_room"
)

// today is the checkout as it is now, against which entries are tested.
type today struct {
	now    time.Time
	stated stated
	// folders are the places where the project has been.
	folders []string
	// missing are the files that entries name and the checkout lacks, and
	// unmerged the other branches that they come from and it does not contain.
	missing, unmerged []string
}

// look learns what is needed to judge the entries. With own false, root is
// another project's checkout, whose files and branches say nothing of them.
func look(root string, folders []string, own bool, now time.Time, entries []levels.EntryView) today {
	t := today{now: now, folders: folders, stated: readStated(root)}
	if !own {
		return t
	}
	var files, branches []string
	for _, entry := range entries {
		files = append(files, filesIn(entry.Text, folders)...)
		branches = append(branches, branchesOf(entry)...)
	}
	t.missing = missing(root, distinct(files))
	if checkout, ok := git.At(root); ok {
		here := checkout.Branch()
		t.unmerged = checkout.Unmerged(slices.DeleteFunc(distinct(branches), func(b string) bool { return b == here || git.IsTrunk(b) }))
	}
	return t
}

// objection returns why an entry does not belong in today's brief, or "".
func (t today) objection(entry levels.EntryView) Reason {
	switch {
	case entry.Topic == memory.QueryOpenWork && !entry.Date.IsZero() && t.now.Sub(entry.Date) > staleAfter:
		return Stale
	case allAmong(branchesOf(entry), t.unmerged):
		return OtherBranch
	case len(t.missing) > 0 && allAmong(filesIn(entry.Text, t.folders), t.missing):
		return MissingFile
	case t.stated.says(entry.Text), entry.Topic == memory.QueryCommands && t.stated.showsCommand(entry.Text):
		return AlreadyStated
	}
	return ""
}

// branchesOf returns the branch of each piece of an entry's evidence, if the
// entry is of a kind that holds only where its branch does. A rule or a pitfall
// holds on every branch.
func branchesOf(entry levels.EntryView) (branches []string) {
	if entry.Topic == memory.QueryOpenWork || entry.Topic == memory.QueryDecisions {
		for _, evidence := range entry.Evidence {
			branches = append(branches, evidence.Branch)
		}
	}
	return branches
}

// allAmong reports whether there are values, and all are in set.
func allAmong(values, set []string) bool {
	return len(values) > 0 && !slices.ContainsFunc(values, func(v string) bool { return !slices.Contains(set, v) })
}

func distinct(values []string) []string {
	slices.Sort(values)
	return slices.Compact(values)
}
