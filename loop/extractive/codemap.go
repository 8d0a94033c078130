package extractive

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/mem-engine/mem/loop/extractive/internal/prose"
	"github.com/mem-engine/mem/memory"
)

const (
	keptFiles = 300
	// fileHalfLife is the age at which a file's edits count for half.
	fileHalfLife = 45 * day
	// longestPurpose is the most characters said of a file.
	longestPurpose = 120
	// testShare is what a test file keeps of its worth: it is found beside what it tests.
	testShare = 0.5
)

// codeMap finds the files most worked on, and what for.
type codeMap struct {
	// Files is in order of Path.
	Files []*file
	// Edited lists the files that each session has edited since the user last spoke.
	Edited threads[[]string]
	Now    time.Time `json:",omitzero"`
}

type file struct {
	Path  string
	Edits int
	// Purpose is the best thing said of the file, Said the row that says it, and Fit how good it is.
	Purpose string     `json:",omitempty"`
	Said    memory.SHA `json:",omitempty"`
	Fit     int        `json:",omitempty"`
	Removed time.Time  `json:",omitzero"`
	support
}

func (m *codeMap) read(row *memory.Row) {
	switch {
	case row.Role == memory.RoleCall:
		removed := removedFiles(row)
		if row.Action == memory.ActionEdit {
			for _, name := range row.Paths {
				if name, inside := within(name, row.Dir); inside && name != "" && !slices.Contains(removed, name) {
					m.edited(name, row)
				}
			}
		}
		for _, name := range removed {
			for _, f := range m.Files {
				if f.Path == name || strings.HasPrefix(f.Path, name+"/") {
					f.Removed = latest(f.Removed, row.Time.Add(time.Nanosecond))
				}
			}
		}
	case isAgentProse(row) && row.Closing:
		edited := m.Edited.of(row)
		if len(*edited) > 0 {
			m.describe(*edited, row)
		}
		*edited = nil
	}
}

func (m *codeMap) find(name string) (int, bool) {
	return slices.BinarySearchFunc(m.Files, name, func(f *file, name string) int { return cmp.Compare(f.Path, name) })
}

func (m *codeMap) edited(name string, row *memory.Row) {
	m.Now = latest(m.Now, row.Time)
	if edited := m.Edited.of(row); !slices.Contains(*edited, name) {
		*edited = lastOf(append(*edited, strings.Clone(name)), openCalls)
	}
	i, found := m.find(name)
	if found {
		m.Files[i].Edits++
		m.Files[i].absorb(supportOf(row))
		return
	}
	m.Files = slices.Insert(m.Files, i, &file{Path: strings.Clone(name), Edits: 1, support: supportOf(row)})
	if len(m.Files) > keptFiles {
		weakest := slices.Index(m.Files, slices.MaxFunc(m.Files, m.byWorth))
		m.Files = slices.Delete(m.Files, weakest, weakest+1)
	}
}

// describe looks in the report of a turn for what was done to each of its files.
func (m *codeMap) describe(edited []string, row *memory.Row) {
	paragraphs := prose.Paragraphs(row.Text)
	for _, name := range edited {
		i, found := m.find(name)
		if !found {
			continue
		}
		f := m.Files[i]
		if purpose, fit := purposeOf(path.Base(name), paragraphs, len(edited) == 1); fit > 0 && fit >= f.Fit {
			f.Purpose, f.Said, f.Fit = strings.Clone(purpose), cloneSHA(row.SHA), fit
		}
	}
}

// How well a sentence says what a file is for.
const (
	fitImplied   = 1 + iota // it reports a turn that edited only this file
	fitMentioned            // it names the file, or is listed under its name
	fitLabelled             // it is of the form "file: what it does"
)

func purposeOf(base string, paragraphs []prose.Paragraph, alone bool) (best string, bestFit int) {
	for _, p := range paragraphs {
		named := strings.Contains(p.Text, base)
		if p.Heading || !named && !alone && !(p.Item && strings.Contains(p.Under, base)) {
			continue
		}
		for _, sentence := range prose.Split(p.Text) {
			fit := fitImplied
			if first, rest, _ := strings.Cut(sentence, " "); strings.Contains(first, base) {
				sentence, fit = strings.TrimLeft(rest, "-—–: "), fitLabelled
			} else if strings.Contains(sentence, base) || strings.Contains(p.Under, base) {
				fit = fitMentioned
			} else if !alone {
				continue
			}
			if fit <= bestFit || len(sentence) > longestPurpose {
				continue
			}
			s := prose.Parse(sentence).Trimmed()
			if isWhole(s) && len(s.Terms())-s.Names() > fewestTerms && !s.Dangles() && !s.Asks() && !s.Has(prose.Narration|prose.Removal) &&
				(fit > fitImplied || s.Has(prose.Done)) && (isTestFile(base) || !s.Has(prose.Upkeep)) {
				best, bestFit = s.Text, fit
			}
		}
	}
	return best, bestFit
}

func isTestFile(name string) bool {
	return strings.Contains(name, "_test.") || strings.Contains(name, ".test.") || strings.Contains(name, ".spec.") ||
		strings.HasPrefix(path.Base(name), "test_")
}

func (m *codeMap) worth(f *file) float64 {
	worth := (float64(f.Sessions) + math.Log2(float64(f.Edits))) * f.freshness(m.Now, fileHalfLife)
	if isTestFile(f.Path) {
		return worth * testShare
	}
	return worth
}

func (m *codeMap) byWorth(a, b *file) int { return cmp.Compare(m.worth(b), m.worth(a)) }

func (m *codeMap) entries(room int) []memory.Entry {
	var entries []memory.Entry
	for _, f := range slices.SortedStableFunc(slices.Values(m.Files), m.byWorth) {
		if f.Removed.After(f.Last) {
			continue
		}
		entry := f.entry(code(f.Path))
		if f.Purpose != "" {
			entry.Text += ": " + f.Purpose
			entry.Evidence = append([]memory.SHA{f.Said}, lastOf(entry.Evidence, evidenceRows-1)...)
		}
		entries = append(entries, entry)
	}
	return fill(entries, room)
}
