package project

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
)

// freeName returns a name for a new project whose main folder is path. It is
// the folder's name, or that with a digest of the path if the name is taken.
func (reg *register) freeName(path string) string {
	// Some file systems ignore case, and a name becomes a folder.
	taken := func(name string) bool {
		return slices.ContainsFunc(reg.Projects, func(rec *record) bool { return strings.EqualFold(rec.Name, name) })
	}
	plain := baseName(path)
	unique := plain + "-" + memory.Digest(path).Short()
	// Where the register was lost, the log shows which of the two this folder had.
	if !taken(plain) && !isDir(filepath.Join(reg.home, "log", unique)) {
		return plain
	}
	name := unique
	for n := 2; taken(name); n++ {
		name = unique + "-" + strconv.Itoa(n)
	}
	return name
}

// baseName returns the last part of path in the characters that a project's name may have.
func baseName(path string) string {
	const longest = 64
	name := strings.Map(func(r rune) rune {
		switch {
		case r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '_'):
			return r
		case unicode.Is(unicode.Mn, r):
			return -1
		}
		return ' '
	}, norm.NFD.String(strings.TrimSuffix(filepath.Base(path), ".git")))
	name = strings.TrimLeft(strings.Join(strings.Fields(name), "-"), "._-")
	return cmp.Or(text.Cut(name, longest), "project")
}
