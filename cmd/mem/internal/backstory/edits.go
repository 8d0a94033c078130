package backstory

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mem-engine/mem/cmd/mem/internal/project"
	"github.com/mem-engine/mem/internal/git"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/shell"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

const (
	// mostCalls is how many of the latest calls that name a file are read.
	mostCalls = 5000
	// longestWork is how long before a commit an edit can be part of it.
	longestWork = 14 * 24 * time.Hour
	// mostFiles is how many of a commit's files are looked up.
	mostFiles = 100
)

// history is a project's store, and the checkout that paths count from.
type history struct {
	*levels.Project
	checkout project.Project
}

// edit is one call's change to one file.
type edit struct {
	store.RowInfo
	file string
}

// editsIn returns the edits among some rows, with each file counted from the top of its checkout if that is known.
func (h history) editsIn(infos []store.RowInfo) ([]edit, error) {
	infos = lists.Filter(infos, func(r store.RowInfo) bool { return r.Role == memory.RoleCall })
	rows, err := h.Store.ReadRows(infos)
	var edits []edit
	for i, row := range rows {
		for _, name := range row.Paths {
			if row.Action == memory.ActionEdit {
				edits = append(edits, edit{infos[i], h.fromTop(row.Dir, name)})
			}
		}
	}
	return edits, err
}

// fromTop returns a path as it counts from the top of the innermost checkout that holds it, or else as it is.
func (h history) fromTop(dir, name string) string {
	whole, top := filepath.Clean(name), ""
	if !filepath.IsAbs(name) {
		whole = filepath.Join(dir, name)
	}
	for _, folder := range h.checkout.Folders {
		if project.Within(whole, folder) && len(folder) > len(top) {
			top = folder
		}
	}
	if relative, err := filepath.Rel(top, whole); top != "" && err == nil {
		return relative
	}
	return filepath.Clean(name)
}

// editsNamed returns the edits of every file with the same base name as the given one.
func (h history) editsNamed(file string) ([]edit, error) {
	infos, err := h.Store.Standing(h.Store.RowsWith(path.Base(file), memory.RoleCall, mostCalls))
	if err != nil {
		return nil, err
	}
	edits, err := h.editsIn(infos)
	return slices.DeleteFunc(edits, func(e edit) bool { return path.Base(e.file) != path.Base(file) }), err
}

// isOf reports whether the edit is of a file. In a checkout that is not known, such
// as a deleted worktree, only the end of the path can tell, and a bare name cannot.
func (e edit) isOf(file string) bool {
	return e.file == file || path.IsAbs(e.file) && strings.Contains(file, "/") && strings.HasSuffix(e.file, "/"+file)
}

// ofFile tells the story of a file, which need not exist. It can be named by any end of its path that fits no other.
func (h history) ofFile(dir, name string) (Story, error) {
	file := h.fromTop(dir, project.Physical(name))
	named, err := h.editsNamed(file)
	if err != nil {
		return Story{}, err
	}
	edits := lists.Filter(named, func(e edit) bool { return e.isOf(file) })
	info, err := os.Stat(filepath.Join(h.checkout.Root, file))
	if exists := err == nil && !info.IsDir(); len(edits) == 0 && !exists {
		edits = slices.DeleteFunc(named, func(e edit) bool { return !strings.HasSuffix("/"+e.file, "/"+filepath.Clean(name)) })
		if len(edits) == 0 {
			return Story{}, store.ErrNotFound
		}
		file = slices.MinFunc(edits, func(a, b edit) int { return cmp.Compare(len(a.file), len(b.file)) }).file
		if at := slices.IndexFunc(edits, func(e edit) bool { return !strings.HasSuffix("/"+e.file, "/"+file) }); at >= 0 {
			return Story{}, fmt.Errorf("%q could be %s or %s; give more of the path", name, file, edits[at].file)
		}
	}
	for i := range edits {
		edits[i].file = file
	}
	return h.tell(Story{Kind: "file", Subject: file}, edits)
}

// ofCommit tells the story of a commit: the edits of the session that made it or,
// failing that, those made to its files since each was last committed.
func (h history) ofCommit(revision string) (Story, error) {
	commit, inGit := git.Commit{Hash: strings.ToLower(revision)}, false
	checkout, ok := git.At(h.checkout.Root)
	if ok {
		if found, ok := checkout.Commit(revision); ok {
			commit, inGit = found, true
		}
	}
	edits, subject, err := h.editsBeforeCommitting(commit)
	if err != nil {
		return Story{}, err
	} else if subject == "" && !inGit {
		return Story{}, store.ErrNotFound
	}
	if inGit && len(edits) == 0 {
		if edits, err = h.editsUpTo(commit, checkout.LastChanged(commit)); err != nil {
			return Story{}, err
		}
	}
	return h.tell(Story{Kind: "commit", Subject: text.Cut(commit.Hash, 12) + " " + cmp.Or(commit.Subject, subject)}, edits)
}

// editsBeforeCommitting finds the session in which git reported the commit, and
// returns its edits since its commit before, with the reported subject line.
func (h history) editsBeforeCommitting(commit git.Commit) (edits []edit, subject string, err error) {
	report, subject, err := h.reportOf(commit)
	if subject == "" || err != nil {
		return nil, "", err
	}
	infos, err := h.thread(report.Session)
	if err != nil {
		return nil, "", err
	}
	infos = infos[:max(slices.IndexFunc(infos, func(r store.RowInfo) bool { return r.N == report.N }), 0)]
	rows, err := h.Store.ReadRows(infos)
	if err != nil {
		return nil, "", err
	}
	// Commits with no edit between them come of one piece of work.
	start := 0
	for i, row := range rows {
		if isCommitReport(&row) && !slices.ContainsFunc(rows[i:], func(r memory.Row) bool { return r.Action == memory.ActionEdit }) {
			break
		} else if isCommitReport(&row) {
			start = i
		}
	}
	edits, err = h.editsIn(infos[start:])
	if commit.Files != nil {
		edits = slices.DeleteFunc(edits, func(e edit) bool { return !slices.ContainsFunc(commit.Files, e.isOf) })
	}
	return edits, subject, err
}

func isCommitReport(row *memory.Row) bool {
	return row.Role == memory.RoleResult && row.Action == memory.ActionRun && len(shell.Commits(row.Text)) > 0
}

// reportOf returns the row in which git reported the commit. After a rebase, only its subject line is the same.
func (h history) reportOf(commit git.Commit) (_ store.RowInfo, subject string, _ error) {
	// Git shortens a hash to seven digits or more, and the index knows only whole words.
	lookups := []string{commit.Subject}
	for size := 7; size <= min(len(commit.Hash), 12); size++ {
		lookups = append(lookups, commit.Hash[:size])
	}
	for _, words := range slices.Backward(lookups) {
		infos, err := h.Store.Standing(h.Store.RowsWith(words, memory.RoleResult, mostCalls))
		if err != nil {
			return store.RowInfo{}, "", err
		}
		rows, err := h.Store.ReadRows(infos)
		for i, row := range rows {
			for _, report := range shell.Commits(row.Text) {
				rebased := report.Subject == commit.Subject && row.Time.Sub(commit.Time).Abs() < time.Hour
				if row.Action == memory.ActionRun && (strings.HasPrefix(commit.Hash, report.Hash) || rebased) {
					return infos[i], report.Subject, nil
				}
			}
		}
		if err != nil {
			return store.RowInfo{}, "", err
		}
	}
	return store.RowInfo{}, "", nil
}

// editsUpTo returns the edits of a commit's files between the given times and its own.
func (h history) editsUpTo(commit git.Commit, since map[string]time.Time) (edits []edit, _ error) {
	for _, file := range commit.Files[:min(len(commit.Files), mostFiles)] {
		named, err := h.editsNamed(file)
		if err != nil {
			return nil, err
		}
		for _, e := range named {
			// Git keeps whole seconds.
			if age := commit.Time.Add(time.Second).Sub(e.Time); e.isOf(file) && e.Time.After(since[file]) && age >= 0 && age < longestWork {
				edits = append(edits, edit{e.RowInfo, file})
			}
		}
	}
	return edits, nil
}
