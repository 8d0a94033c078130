package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/git"
	"github.com/mem-engine/mem/internal/lists"
)

// Origin is what a transcript says of where it was made. Only Dir is always known.
type Origin struct {
	Dir, Commit, Branch string
	// Remote is in the form that [git.Address] gives.
	Remote string
}

// Owners returns the name of the known project that each origin belongs to. An
// origin is left out if its project is not known, or cannot be told. The project
// of the folder here counts as known, in the register or not. Nothing is written.
func Owners(home, here string, origins []Origin) (map[Origin]string, error) {
	reg, err := load(home)
	if err != nil {
		return nil, err
	}
	if isDir(here) {
		seen, err := observe(here)
		if err != nil {
			return nil, err
		}
		reg.enter(seen)
	}
	owners := map[Origin]string{}
	for origin, rec := range reg.owners(origins) {
		if rec != nil {
			owners[origin] = rec.Name
		}
	}
	return owners, nil
}

// Adopt gives every origin a project, and returns their names. It enters the
// projects that are new. A folder that is gone and that no project can claim
// becomes a project of its own, so that its transcripts need not be lost.
func Adopt(home string, origins []Origin) (map[Origin]string, error) {
	names := map[Origin]string{}
	err := amend(home, func(reg *register) {
		entered := map[string]bool{}
		for _, origin := range origins {
			if dir, gone := nearest(origin.Dir); !entered[dir] {
				// What is left of a deleted folder's path is a project only if it is a checkout.
				if seen, err := observe(dir); err == nil && (seen.inGit || !gone) {
					reg.enter(seen)
					entered[dir] = true
				}
			}
		}
		owners := reg.owners(origins)
		for _, origin := range origins {
			if rec := owners[origin]; rec != nil {
				names[origin] = rec.Name
			} else {
				names[origin] = reg.enter(outsideGit(Physical(origin.Dir))).Name
			}
		}
	})
	return names, err
}

// owners maps each origin to its project, or to nil.
func (reg *register) owners(origins []Origin) map[Origin]*record {
	owners := map[Origin]*record{}
	places := map[string]place{}
	var lost []Origin
	for _, origin := range origins {
		if _, done := owners[origin]; done {
			continue
		}
		at, ok := places[origin.Dir]
		if !ok {
			at = reg.place(origin.Dir)
			places[origin.Dir] = at
		}
		owners[origin] = at.owner
		if at.gone && (at.owner == nil || at.owner.placeholder() || origin.Remote != "") {
			lost = append(lost, origin)
		}
	}
	reg.trace(lost, owners)
	return owners
}

// place is what a path alone says of its project.
type place struct {
	owner *record
	gone  bool
}

func (reg *register) place(dir string) place {
	existing, gone := nearest(dir)
	seen, err := observe(existing)
	if err != nil {
		return place{gone: true}
	}
	former, folder := reg.formerOwner(Physical(dir))
	if seen.inGit && len(seen.root) >= len(folder) || !gone {
		// A folder can outlive its checkout, holding a build's leftovers.
		if rec := reg.match(seen); rec != nil || seen.inGit {
			return place{owner: rec, gone: gone}
		}
	}
	return place{owner: former, gone: gone}
}

// formerOwner returns the project that has had the closest folder around dir.
// Outside git a project has no subfolders.
func (reg *register) formerOwner(dir string) (owner *record, folder string) {
	for _, rec := range reg.Projects {
		for _, f := range rec.Folders {
			if len(f) >= len(folder) && (f == dir || rec.FirstCommit != "" && Within(dir, f)) {
				owner, folder = rec, f
			}
		}
	}
	return owner, folder
}

// trace looks for the owners of folders that are gone, by what their
// transcripts recorded of git. A clue counts only if it fits one project alone.
func (reg *register) trace(lost []Origin, owners map[Origin]*record) {
	if len(lost) == 0 {
		return
	}
	commits := lists.Choose(lost, func(origin Origin) (string, bool) { return origin.Commit, origin.Commit != "" && origin.Remote == "" })
	claims := map[string][]*record{}
	for _, rec := range reg.Projects {
		checkout, ok := rec.checkout()
		var held []string
		if ok && len(commits) > 0 {
			held = checkout.Holds(commits)
		}
		for _, origin := range lost {
			fits := slices.Contains(rec.Remotes, origin.Remote) || ok && origin.Remote == "" &&
				(slices.Contains(held, origin.Commit) || couldBeWorktree(origin, checkout))
			if fits && !slices.Contains(claims[origin.Dir], rec) {
				claims[origin.Dir] = append(claims[origin.Dir], rec)
			}
		}
	}
	// One transcript's clue settles the others of its folder.
	for _, origin := range lost {
		if len(claims[origin.Dir]) == 1 {
			owners[origin] = claims[origin.Dir][0]
		}
	}
}

// couldBeWorktree reports whether the origin lay where the checkout's worktrees
// would, and was on a branch of its own that the repository knows.
func couldBeWorktree(origin Origin, checkout git.Checkout) bool {
	return origin.Branch != "" && !git.IsTrunk(origin.Branch) && Resembles(origin.Dir, checkout.Main()) && checkout.Knew(origin.Branch)
}

// Resembles reports whether dir lies beside the checkout at root, or has a part
// that is named after it, as worktrees and former places do.
func Resembles(dir, root string) bool {
	name := filepath.Base(root)
	return filepath.Dir(Physical(dir)) == filepath.Dir(root) ||
		slices.ContainsFunc(strings.Split(dir, string(filepath.Separator)), func(part string) bool {
			rest, ok := strings.CutPrefix(part, name)
			return ok && (rest == "" || strings.ContainsAny(rest[:1], "-_."))
		})
}

// placeholder reports whether the project was entered for a folder that was already gone.
func (rec *record) placeholder() bool { return rec.Anchors[0].Inode == 0 }

// checkout returns a main checkout of the project that is still there.
func (rec *record) checkout() (git.Checkout, bool) {
	for _, a := range rec.Anchors {
		if checkout, ok := git.At(a.Path); ok {
			return checkout, true
		}
	}
	return git.Checkout{}, false
}

// Within reports whether path is folder or lies under it. Both must be clean.
func Within(path, folder string) bool {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(folder, string(filepath.Separator)))
	return ok && (rest == "" || os.IsPathSeparator(rest[0]))
}

// nearest returns the longest part of dir that exists, and whether that is less than all.
func nearest(dir string) (existing string, gone bool) {
	// A path from another system is relative here, and must not be looked up as such.
	existing = filepath.Join(string(filepath.Separator), dir)
	for !isDir(existing) && existing != filepath.Dir(existing) {
		existing, gone = filepath.Dir(existing), true
	}
	return existing, gone
}

// Physical returns dir without symbolic links, as far as it exists.
func Physical(dir string) string {
	existing, _ := nearest(dir)
	resolved, err := filepath.EvalSymlinks(existing)
	if err != nil || !filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(resolved, strings.TrimPrefix(filepath.Clean(dir), existing))
}

// RootOf returns the main folder of the project that dir is in, whether or not
// the register knows it, and "" if dir is gone and no checkout is around it.
func RootOf(dir string) string {
	existing, gone := nearest(dir)
	if checkout, ok := git.Find(Physical(existing)); ok {
		return checkout.Main()
	}
	if gone || dir == "" {
		return ""
	}
	return Physical(dir)
}
