package export

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/redact"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/internal/userfile"
	"github.com/mem-engine/mem/levels"
)

// Shared returns the lines that others have put in the blocks of the checkout.
// A file that cannot be read, or whose markers are broken, has none.
func (a Authorship) Shared() []levels.SharedEntry {
	const largest = 1 << 20
	var entries []levels.SharedEntry
	for _, pattern := range slices.Concat(host.InstructionPatterns, []string{"docs/memory.md"}) {
		names, _ := fs.Glob(os.DirFS(a.Root), pattern) // the patterns are well formed
		for _, name := range names {
			path := filepath.Join(a.Root, name)
			if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() && info.Size() <= largest {
				entries = append(entries, a.sharedIn(path)...)
			}
		}
	}
	return entries
}

func (a Authorship) sharedIn(path string) []levels.SharedEntry {
	data, _ := userfile.Read(path)
	f, err := parseFile(string(data))
	if err != nil || f.end == 0 {
		return nil
	}
	ours, _ := a.read(path)
	firstLine := strings.Count(f.text[:f.start], "\n") + 2
	var entries []levels.SharedEntry
	for _, p := range parseBlock(f.inside()) {
		if p.text != "" && !ours[idOf(p.text)] {
			entries = append(entries, levels.SharedEntry{Text: cleaned(p.text), Source: path, Line: firstLine + p.number})
		}
	}
	return entries
}

// cleaned returns a line of a block as mem shows it, and logs it if it is retracted.
func cleaned(s string) string { return redact.Text(text.Line(text.Printable(s))) }
