package brief

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/internal/git"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/userfile"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// These bound what a brief spends on making sure that a name has not come back. Past them, it is taken to have.
const (
	recheckTime  = 150 * time.Millisecond
	recheckBytes = 16 << 20
)

// nameCheck is what a search of the checkout found of the names in the entries.
type nameCheck struct {
	// Commit was checked out, and Changed are the files that differed from it.
	Commit  string
	Changed []string
	// Absent are the names that no file had.
	Absent []string
	// Removed says when the code lost each. One that it never had is someone else's, and is not here.
	Removed map[string]time.Time
}

func nameCheckFile(ws *app.Workspace) string { return filepath.Join(ws.CacheDir(), "names.json") }

// lastNameCheck returns the empty check if none can be read.
func lastNameCheck(ws *app.Workspace) nameCheck {
	return userfile.ReadJSON[nameCheck](nameCheckFile(ws))
}

// CheckNames searches the checkout for the names in the brief's entries, and saves
// the result for later briefs. That is too slow for the start of a session. If it
// fails or runs out of time, the last check stands, which is never unsafe.
func CheckNames(ctx context.Context, ws *app.Workspace, limit time.Duration) {
	place, err := ws.Checkout()
	checkout, inGit := git.At(place.Root)
	if err != nil || !inGit || checkout.Head() == "" {
		return
	}
	var m Material
	if ws.Do(ctx, store.Peek, m.readMemory) != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	s, err := nextNameCheck(ctx, lastNameCheck(ws), checkout, m.Entries)
	if err != nil || len(s.Absent) == 0 {
		return
	}
	// The store is held, so that a name that is being forgotten is not written back.
	_ = ws.Do(ctx, store.Peek, func(p *levels.Project) error {
		var now Material
		if err := now.readMemory(p); err != nil || !allAmong(s.Absent, namesOf(now.Entries)) {
			return err
		}
		return userfile.WriteJSON(nameCheckFile(ws), s)
	})
}

// nextNameCheck makes a new check. Of the history it reads only what the last one has not.
func nextNameCheck(ctx context.Context, last nameCheck, checkout git.Checkout, entries []levels.EntryView) (s nameCheck, err error) {
	s.Commit = checkout.Head()
	if s.Absent, err = checkout.Lacks(ctx, namesOf(entries)); err != nil || len(s.Absent) == 0 {
		return s, err
	}
	if s.Changed, err = checkout.ChangedSince(ctx, s.Commit); err != nil {
		return s, err
	}
	revisions := []string{"--max-count=1000", "HEAD"}
	if oldest := slices.MinFunc(entries, func(a, b levels.EntryView) int { return a.Date.Compare(b.Date) }).Date; !oldest.IsZero() {
		revisions = append(revisions, "--since="+oldest.Format(time.RFC3339))
	}
	known := map[string]time.Time{}
	if allAmong(s.Absent, last.Absent) && len(checkout.Holds([]string{last.Commit})) > 0 {
		revisions = append(revisions, "^"+last.Commit)
		maps.Copy(known, last.Removed)
		maps.DeleteFunc(known, func(name string, _ time.Time) bool { return !slices.Contains(s.Absent, name) })
	}
	s.Removed, err = checkout.Removals(ctx, s.Absent, revisions...)
	maps.Copy(s.Removed, known)
	return s, err
}

// outdated returns the ids of the entries whose names have all been removed since, and are still gone.
func (s nameCheck) outdated(root string, entries []levels.EntryView, patience time.Duration) []string {
	checkout, inGit := git.At(root)
	if !inGit || len(s.Removed) == 0 {
		return nil
	}
	suspects := lists.Filter(entries, s.outlived)
	if len(suspects) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	changed, err := checkout.ChangedSince(ctx, s.Commit)
	if err != nil {
		return nil
	}
	gone := absentFrom(root, lists.Sorted(append(changed, s.Changed...)), namesOf(suspects))
	return lists.Choose(suspects, func(entry levels.EntryView) (string, bool) { return entry.ID, allAmong(namesIn(entry), gone) })
}

// outlived reports whether the code lost all of an entry's names after the entry was last said.
func (s nameCheck) outlived(entry levels.EntryView) bool {
	var lost []string
	for name, when := range s.Removed {
		if when.After(entry.Date) && strings.Contains(entry.Text, name) {
			lost = append(lost, name)
		}
	}
	return len(lost) > 0 && allAmong(namesIn(entry), lost)
}

// absentFrom returns the names that none of the files has, and none if they cannot all be read.
func absentFrom(root string, files, names []string) []string {
	left := int64(recheckBytes)
	for _, file := range slices.DeleteFunc(files, git.IsProse) {
		path := filepath.Join(root, file)
		info, err := os.Lstat(path)
		if errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			continue
		} else if err != nil || info.Size() > left {
			return nil
		}
		content, err := os.ReadFile(path)
		if left -= info.Size(); err != nil {
			return nil
		}
		names = slices.DeleteFunc(names, func(name string) bool { return bytes.Contains(content, []byte(name)) })
	}
	return names
}

func namesOf(entries []levels.EntryView) []string {
	return lists.Sorted(lists.FlatMap(entries, namesIn))
}

// namesIn returns the identifiers that an entry takes to be in the code. It has none
// if it bans one or tells of its going, since it is then right for that to be absent.
func namesIn(entry levels.EntryView) (names []string) {
	if entry.Topic == memory.QueryCommands || entry.Topic == memory.QueryTimeline {
		return nil
	}
	for _, sentence := range prose.Sentences(entry.Text) {
		s := prose.Parse(sentence)
		if s.Has(prose.Removal) || s.Disapproves() || entry.Topic == memory.QueryRules && s.Has(prose.Negation|prose.Contrast) {
			return nil
		}
		for _, name := range s.Identifiers() {
			before, _, _ := strings.Cut(s.Text, name)
			if prose.Parse(before).Has(prose.Negation | prose.Contrast) {
				return nil
			}
			// Of "cart.addItem" the code may have only the last part.
			if last := name[strings.LastIndexByte(name, '.')+1:]; !strings.Contains(name, "/") && fileNamed(name, nil) == "" && isCompound(last) {
				names = append(names, last)
			}
		}
	}
	return names
}

// isCompound reports whether a name is made of several words, and so is no English word or file ending.
func isCompound(name string) bool { return len(prose.Parts(name)) > 0 }
