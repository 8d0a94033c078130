package extractive

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/steady"
	"github.com/mem-engine/mem/memory"
)

const (
	keptFiles = 300
	// fileHalfLife is the age at which a file's edits count for half.
	fileHalfLife = 45 * day
	// longestPurpose is the most characters said of a file.
	longestPurpose = 170
	// upkeepShare is what a test or a document keeps of its worth.
	upkeepShare = 0.5
	// wordsPerName is the fewest words that a description has for each name in it.
	wordsPerName = 5
	errandLabel  = "main change: "
)

// codeMap finds the files most worked on, and what for.
type codeMap struct {
	// Files is in order of Path.
	Files     []*file
	Errands   errands
	Deletions deletions `json:",omitempty"`
	Now       time.Time `json:",omitzero"`
}

type file struct {
	Path  string
	Edits int
	// Purpose is the best thing said of the file, and Said the row that says it.
	Purpose string     `json:",omitempty"`
	Said    memory.SHA `json:",omitempty"`
	// Fit is the edits made for the purpose, or described if it describes the file.
	Fit int `json:",omitempty"`
	// Removed is set while the last thing done to the file was to remove it.
	Removed bool `json:",omitempty"`
	support
}

// described is the fit of a description, which is better than any errand's title.
const described = math.MaxInt32

func (m *codeMap) read(row *memory.Row) {
	if done, ok := m.Errands.read(row); ok {
		var paragraphs []prose.Paragraph
		if !done.Committed {
			paragraphs = prose.Paragraphs(row.Text)
		}
		for _, edited := range done.Edits {
			if i, found := m.find(edited.Path); found {
				f := m.Files[i]
				f.explain(description(path.Base(f.Path), paragraphs), row.SHA, described)
				if done.Title != "" && !isHousekeeping(done.Title) && !isAboutAnother(done.Title, f.Path, done.Edits) {
					f.explain(errandLabel+done.Title, done.TitleRow, edited.Count)
				}
			}
		}
	}
	m.readDeletions(row)
	if row.Role != memory.RoleCall {
		return
	}
	for _, name := range editedFiles(row) {
		m.Now = latest(m.Now, row.Time)
		f := m.file(name, row)
		f.Edits++
		f.Removed = f.Removed && row.Time.Before(f.Last)
		f.absorb(supportOf(row))
	}
}

func (m *codeMap) readDeletions(row *memory.Row) {
	removed, spared := m.Deletions.read(row)
	for _, name := range removed {
		if path.Ext(name) != "" {
			m.file(name, row) // so that an edit read later is known to be older
		}
		for _, f := range m.Files {
			if f.isIn(name) && !row.Time.Before(f.Last) {
				f.Removed, f.Last = true, row.Time
			}
		}
	}
	for _, name := range spared {
		for _, f := range m.Files {
			f.Removed = f.Removed && (!f.isIn(name) || row.Time.Before(f.Last))
		}
	}
}

// isIn reports whether a path names the file, or a folder that holds it.
func (f *file) isIn(name string) bool { return f.Path == name || strings.HasPrefix(f.Path, name+"/") }

// isHousekeeping reports whether a title, such as "Address review feedback", says nothing of any one file.
func isHousekeeping(title string) bool {
	s := prose.Parse(title)
	return len(s.Terms()) <= tellingTerms && s.SpeaksOfHousekeeping()
}

// isAboutAnother reports whether a title names one of the edited files, and not this one.
func isAboutAnother(title, name string, edited []edits) bool {
	named := func(e edits) bool { return strings.Contains(title, path.Base(e.Path)) }
	return !named(edits{Path: name}) && slices.ContainsFunc(edited, named)
}

func (f *file) explain(purpose string, row memory.SHA, fit int) {
	if purpose != "" && fit >= f.Fit {
		f.Purpose, f.Said, f.Fit = shorten(purpose, longestPurpose), cloneSHA(row), fit
	}
}

func (m *codeMap) find(name string) (int, bool) {
	return slices.BinarySearchFunc(m.Files, name, func(f *file, name string) int { return cmp.Compare(f.Path, name) })
}

// file returns the record of a file, which is new if there was none.
func (m *codeMap) file(name string, row *memory.Row) *file {
	if i, found := m.find(name); found {
		return m.Files[i]
	}
	if len(m.Files) == keptFiles {
		m.Files = withoutWeakest(m.Files, m.byWorth)
	}
	i, _ := m.find(name)
	m.Files = slices.Insert(m.Files, i, &file{Path: strings.Clone(name), support: supportOf(row)})
	return m.Files[i]
}

// description finds a line such as "store.go: the index and its queries", and
// returns what follows the name. A line that reports a change describes nothing.
func description(base string, paragraphs []prose.Paragraph) string {
	for _, p := range paragraphs {
		name, rest, _ := strings.Cut(p.Text, " ")
		what := strings.TrimLeft(rest, "-—– ")
		if path.Base(strings.Trim(name, "`:")) != base || what == rest && !strings.HasSuffix(name, ":") {
			continue
		}
		s := prose.Parse(prose.Split(what)[0])
		if prose.IsWhole(s) && len(s.Terms()) > prose.FewestTerms && !s.Dangles() && s.Describes() && s.Names()*wordsPerName <= len(s.Words) {
			return s.Text
		}
	}
	return ""
}

func (m *codeMap) worth(f *file) float64 {
	worth := (float64(f.Sessions) + steady.Log2(float64(1+f.Edits))) * f.freshness(m.Now, fileHalfLife)
	if prose.IsUpkeep(f.Path) {
		return worth * upkeepShare
	}
	return worth
}

func (m *codeMap) byWorth(a, b *file) int { return cmp.Compare(m.worth(b), m.worth(a)) }

func (m *codeMap) entries(room int) []memory.Entry {
	var entries []memory.Entry
	for _, f := range slices.SortedStableFunc(slices.Values(m.Files), m.byWorth) {
		if f.Removed || f.Edits == 0 {
			continue
		}
		entry := f.entry(code(f.Path))
		if f.Purpose != "" {
			entry.Text += " — " + f.Purpose
			entry.Evidence = append([]memory.SHA{f.Said}, lastOf(entry.Evidence, evidenceRows-1)...)
		}
		entries = append(entries, entry)
	}
	return fill(entries, room)
}
