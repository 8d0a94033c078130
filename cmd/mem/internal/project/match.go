package project

import (
	"slices"
	"sync"

	"github.com/mem-engine/mem/internal/git"
)

// observation is what can be seen of a project from one of its folders.
type observation struct {
	root      string
	inGit     bool
	anchor    anchor
	worktrees []string
	remote    string
	// committed and firstCommit cost more, and are seldom needed.
	committed   func() bool
	firstCommit func() string
}

// anchor is the main folder of one clone.
type anchor struct {
	Path string `json:"path"`
	// Inode and Born identify the folder under any name. A file system gives
	// an inode out again, so it proves little where Born is unknown, which is 0.
	Inode uint64 `json:"inode"`
	Born  int64  `json:"born,omitempty"`
}

func (a anchor) sameFolder(b anchor) bool {
	return a.Inode != 0 && a.Inode == b.Inode && a.Born == b.Born
}

// gone reports whether the folder is no longer where it was seen.
func (a anchor) gone() bool { return !a.sameFolder(anchorAt(a.Path)) }

func observe(dir string) (*observation, error) {
	dir, err := canonical(dir)
	if err != nil {
		return nil, err
	}
	checkout, ok := git.Find(dir)
	if !ok {
		return outsideGit(dir), nil
	}
	return &observation{
		root:        checkout.Root,
		inGit:       true,
		anchor:      anchorAt(checkout.Main()),
		worktrees:   checkout.Worktrees(),
		remote:      checkout.Remote(),
		committed:   func() bool { return checkout.Head() != "" },
		firstCommit: sync.OnceValue(checkout.FirstCommit),
	}, nil
}

func outsideGit(dir string) *observation {
	return &observation{
		root: dir, anchor: anchorAt(dir),
		committed: func() bool { return false }, firstCommit: func() string { return "" },
	}
}

// matchers are the ways in which an observation can be of a known project, the surest first.
var matchers = [...]func(*record, *observation) bool{unmoved, moved, replaced, orphaned, cloned}

// unmoved is the usual case: the same folder in the same place.
func unmoved(rec *record, seen *observation) bool { return slices.Contains(rec.Anchors, seen.anchor) }

// moved is the same folder under another name.
func moved(rec *record, seen *observation) bool {
	return slices.ContainsFunc(rec.Anchors, seen.anchor.sameFolder) &&
		(seen.anchor.Born != 0 || baseName(rec.Anchors[0].Path) == baseName(seen.anchor.Path) && !rec.contradicts(seen))
}

// replaced is another folder in the same place, such as a fresh clone or a
// restored backup, with nothing to show that it is a different project.
func replaced(rec *record, seen *observation) bool {
	return slices.ContainsFunc(rec.Anchors, func(a anchor) bool { return a.Path == seen.anchor.Path }) &&
		!rec.contradicts(seen)
}

// orphaned is a worktree whose main checkout is no longer where git says.
func orphaned(rec *record, seen *observation) bool {
	return seen.inGit && seen.anchor.Inode == 0 &&
		(slices.Contains(rec.Folders, seen.root) || slices.Contains(rec.Folders, seen.anchor.Path))
}

// cloned is the same history in another folder. A first commit alone is not
// enough, since projects that start from one template share it: the two must
// be linked by a remote, or the known one must have gone, as after a move to
// another disk.
func cloned(rec *record, seen *observation) bool {
	if !seen.inGit || rec.FirstCommit == "" || rec.FirstCommit == unknownCommit {
		return false
	}
	linked := seen.remote != "" && (slices.Contains(rec.Remotes, seen.remote) || slices.Contains(rec.Folders, seen.remote)) ||
		slices.Contains(rec.Remotes, seen.anchor.Path)
	remains := slices.ContainsFunc(rec.Anchors, func(a anchor) bool { return !a.gone() })
	return (linked || !remains) && rec.FirstCommit == seen.firstCommit()
}

// contradicts reports whether the observation has another history than the project.
func (rec *record) contradicts(seen *observation) bool {
	switch {
	case rec.FirstCommit == "" || rec.FirstCommit == unknownCommit || slices.Contains(rec.Remotes, seen.remote):
		return false
	case seen.anchor.Inode == 0:
		return false // The main checkout is not there to be asked.
	case !seen.committed():
		return true
	}
	first := seen.firstCommit()
	return first != "" && first != rec.FirstCommit
}
