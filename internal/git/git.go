// Package git answers the few questions that mem has about a repository. What
// a hook needs on every start is read from git's files, with no subprocess.
// Nothing here writes to the repository.
package git

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mem-engine/mem/internal/userfile"
)

// Checkout is one working tree of a repository.
type Checkout struct {
	// Root is the top folder of the working tree.
	Root string
	// Dir is the checkout's own git folder, and Common is the one that all
	// the repository's worktrees share.
	Dir, Common string
}

// Find returns the checkout that holds dir, which must be absolute. The folder
// itself need not exist.
func Find(dir string) (Checkout, bool) {
	for {
		if checkout, ok := At(dir); ok {
			return checkout, true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return Checkout{}, false
		}
		dir = parent
	}
}

// At returns the checkout whose top folder is root.
func At(root string) (Checkout, bool) {
	dir := filepath.Join(root, ".git")
	info, err := os.Stat(dir)
	if err != nil {
		return Checkout{}, false
	}
	if info.IsDir() {
		_, err := os.Lstat(filepath.Join(dir, "HEAD"))
		return Checkout{Root: root, Dir: dir, Common: resolve(root, dir)}, err == nil
	}
	target, ok := strings.CutPrefix(readLine(dir), "gitdir: ")
	if !ok {
		return Checkout{}, false
	}
	dir = resolve(root, target)
	common := dir
	if shared := readLine(filepath.Join(dir, "commondir")); shared != "" {
		common = resolve(dir, shared)
	} else if filepath.Base(filepath.Dir(dir)) == "worktrees" {
		// The main checkout has moved, and this is where it was.
		common = filepath.Dir(filepath.Dir(dir))
	}
	return Checkout{Root: root, Dir: dir, Common: common}, true
}

// Main returns the folder that stands for the whole repository: its main
// checkout or, where git's files are kept apart from that, their folder.
func (c Checkout) Main() string {
	switch {
	case strings.HasPrefix(filepath.Base(c.Common), "."):
		return filepath.Dir(c.Common)
	case c.Dir == c.Common || c.Dir == filepath.Join(c.Root, ".git"):
		return c.Root
	}
	return c.Common
}

// Worktrees returns the top folders of the linked worktrees that git knows of,
// which includes deleted ones until they are pruned.
func (c Checkout) Worktrees() []string {
	parent := filepath.Join(c.Common, "worktrees")
	entries, _ := os.ReadDir(parent) // Most repositories have no such folder.
	var roots []string
	for _, entry := range entries {
		dir := filepath.Join(parent, entry.Name())
		if link := readLine(filepath.Join(dir, "gitdir")); link != "" {
			roots = append(roots, filepath.Dir(resolve(dir, link)))
		}
	}
	return roots
}

// Branch returns the branch that is checked out, or "" if there is none.
func (c Checkout) Branch() string {
	head := readLine(filepath.Join(c.Dir, "HEAD"))
	if head == reftableHead {
		head = "ref: " + c.ask("symbolic-ref", "-q", "HEAD")
	}
	if branch, ok := strings.CutPrefix(head, "ref: refs/heads/"); ok {
		return branch
	}
	return ""
}

// reftableHead is what HEAD holds when the refs are not kept as text.
const reftableHead = "ref: refs/heads/.invalid"

// Head returns the commit that is checked out, or "" before the first commit.
func (c Checkout) Head() string {
	head := readLine(filepath.Join(c.Dir, "HEAD"))
	if head == reftableHead {
		return c.ask("rev-parse", "-q", "--verify", "HEAD")
	}
	if branch, ok := strings.CutPrefix(head, "ref: refs/heads/"); ok {
		return c.tip(branch)
	}
	return head
}

// tip returns the newest commit of a local branch, or "" if there is no such branch.
func (c Checkout) tip(branch string) string { return c.tips()(branch) }

// tips returns a tip that reads the list of packed branches only once.
func (c Checkout) tips() func(branch string) string {
	list := sync.OnceValue(func() []byte {
		if readLine(filepath.Join(c.Common, "HEAD")) == reftableHead {
			return []byte(c.ask("show-ref", "--heads") + "\n")
		}
		return readFile(filepath.Join(c.Common, "packed-refs"))
	})
	return func(branch string) string {
		if !filepath.IsLocal(branch) {
			return ""
		}
		ref := "refs/heads/" + branch
		if commit := readLine(filepath.Join(c.Common, ref)); commit != "" {
			return commit
		}
		packed := list()
		end := bytes.Index(packed, []byte(" "+ref+"\n"))
		if end < 0 {
			return ""
		}
		return string(packed[bytes.LastIndexByte(packed[:end], '\n')+1 : end])
	}
}

// Knew reports whether the repository has a branch of this name, or merged one
// into its main checkout.
func (c Checkout) Knew(branch string) bool {
	return c.tip(branch) != "" ||
		bytes.Contains(readFile(filepath.Join(c.Common, "logs", "HEAD")), []byte("\tmerge "+branch+": "))
}

// IsTrunk reports whether the name is one that repositories commonly give their main line.
func IsTrunk(branch string) bool {
	return slices.Contains([]string{"main", "master", "trunk", "develop", "dev", "HEAD"}, branch)
}

// resolve returns path, taken from base if it is relative, without symbolic links.
func resolve(base, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Clean(path)
}

// readFile returns a regular file's content, and nil for anything else.
func readFile(path string) []byte {
	data, _ := userfile.Read(path)
	return data
}

func readLine(path string) string { return string(bytes.TrimSpace(readFile(path))) }
