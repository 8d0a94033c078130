package brief

import (
	"cmp"
	"slices"
	"time"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/cmd/mem/internal/project"
	"github.com/mem-engine/mem/internal/beside"
	"github.com/mem-engine/mem/internal/git"
	"github.com/mem-engine/mem/internal/lists"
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
	MissingName   Reason = "missing_name"
	Stale         Reason = "stale"
	OtherBranch   Reason = "other_branch"
	NoRoom        Reason = "no_room"
)

// today is the checkout as it is now, against which entries are tested.
type today struct {
	stated stated
	// folders are the places where the project has been.
	folders []string
	// missing are the files that entries name and the checkout lacks, and
	// unmerged the other branches that they come from and it does not contain.
	missing, unmerged []string
	// outdated are the ids of the entries whose identifiers the code has lost.
	outdated []string
}

// look learns what is needed to judge the entries. After a panic, which is its only error, it knows less.
func look(ws *app.Workspace, checkout project.Project, reader Reader, entries []levels.EntryView) (*today, error) {
	t, root := &today{folders: checkout.Folders}, checkout.Root
	lookups := []func(){func() { t.stated = parseStated(reader.instructions(root)) }}
	// A project that was only ever named is taken to be that of the repository it is asked for in.
	// The files and branches of any other checkout say nothing of the entries.
	if _, inGit := git.At(root); !checkout.Gone() && (checkout.Name == ws.Project.Name || inGit) {
		// Each of these may wait for git.
		lookups = append(lookups,
			func() { t.missing = missing(root, lists.Sorted(lists.FlatMap(entries, t.filesOf))) },
			func() { t.unmerged = unmergedBranches(root, entries) },
			func() { t.outdated = lastNameCheck(ws).outdated(root, entries, cmp.Or(reader.Patience, recheckTime)) })
	}
	return t, beside.Each(lookups, len(lookups), func(lookup func()) error {
		lookup()
		return nil
	})
}

func (t *today) filesOf(entry levels.EntryView) []string {
	return filesIn(entry.Text, t.folders)
}

func unmergedBranches(root string, entries []levels.EntryView) []string {
	checkout, ok := git.At(root)
	if !ok {
		return nil
	}
	here, branches := checkout.Branch(), lists.Sorted(lists.FlatMap(entries, branchesOf))
	return checkout.Unmerged(slices.DeleteFunc(branches, func(b string) bool { return b == here || git.IsTrunk(b) }))
}

// objection returns why an entry does not belong in today's brief, or "".
func (t *today) objection(entry levels.EntryView) Reason {
	switch {
	case entry.Topic == memory.QueryOpenWork && !entry.Date.IsZero() && time.Since(entry.Date) > staleAfter:
		return Stale
	case allAmong(branchesOf(entry), t.unmerged):
		return OtherBranch
	case len(t.missing) > 0 && allAmong(t.filesOf(entry), t.missing):
		return MissingFile
	case slices.Contains(t.outdated, entry.ID):
		return MissingName
	case t.stated.says(entry.Text), entry.Topic == memory.QueryCommands && t.stated.showsCommand(entry.Text):
		return AlreadyStated
	}
	return ""
}

// boundToBranch reports whether a topic's entries hold only where their branch
// does. A rule or a pitfall holds on every branch.
func boundToBranch(topic string) bool {
	return topic == memory.QueryOpenWork || topic == memory.QueryDecisions
}

// branchesOf returns the branch of each piece of an entry's evidence, if it is bound to them.
func branchesOf(entry levels.EntryView) (branches []string) {
	if boundToBranch(entry.Topic) {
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
