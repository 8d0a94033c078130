package brief

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/mem-engine/mem/cmd/mem/internal/project"
	"github.com/mem-engine/mem/internal/git"
	"github.com/mem-engine/mem/internal/prose"
)

// filesIn returns the files of the project that an entry speaks of as existing,
// as it names them: from the top of the checkout, or by the end of their path.
// Folders are the places where the project has been.
func filesIn(entry string, folders []string) []string {
	var files, before []string
	for word := range strings.FieldsFuncSeq(entry, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("`'\"“”(),;", r) }) {
		if name := fileNamed(word, folders); name != "" && !prose.SpeaksOfAbsence(before) {
			files = append(files, name)
		}
		before = append(before, strings.ToLower(word))
	}
	return files
}

// fileNamed returns the file of the project that a word names, or "".
func fileNamed(word string, folders []string) string {
	name, _, _ := strings.Cut(strings.TrimRight(strings.TrimPrefix(word, "@"), ".!?"), ":")
	if i := slices.IndexFunc(folders, func(folder string) bool { return project.Within(name, folder) }); i >= 0 {
		name = "." + name[len(folders[i]):]
	}
	if name = strings.TrimPrefix(name, "./"); !strings.Contains(name, ".") || !isFileName(name) {
		return ""
	}
	return name
}

// isFileName tells a file of the project from the other things that have dots
// and slashes: addresses, packages, patterns, versions, methods and "and/or".
func isFileName(name string) bool {
	if !filepath.IsLocal(name) || strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-", r)
	}) {
		return false
	}
	first, _, nested := strings.Cut(name, "/")
	base := path.Base(name)
	ending := strings.TrimPrefix(path.Ext(base), ".")
	switch {
	case base == "."+ending || name[0] == '_' || name[0] == '-':
		return false
	case nested && (strings.LastIndexByte(first, '.') > 0 || first == ".git"):
		return false
	case slices.Contains([]string{"go", "py", "rs", "ts", "tsx", "jsx", "rb", "java", "kt", "swift", "cpp", "cc", "cs", "php", "sh", "sql", "md", "vue", "proto"}, ending):
		return true
	}
	// Alone, these name a product or something that is made at run time as often as a source file.
	return nested && slices.Contains([]string{"js", "mjs", "c", "h", "css", "html", "json", "yaml", "yml", "toml", "ini", "cfg", "txt", "xml"}, ending)
}

// missing returns those of the named files that the checkout at root lacks. It
// errs on the side of a file being there.
func missing(root string, names []string) []string {
	present := func(name string) bool {
		_, err := os.Lstat(filepath.Join(root, name))
		return err == nil
	}
	names = slices.DeleteFunc(slices.Clone(names), present)
	if len(names) == 0 {
		return nil
	}
	checkout, inGit := git.At(root)
	var files []string
	var listed bool
	if inGit {
		files, listed = checkout.Tracked(names)
	} else {
		files, listed = walk(root)
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		return !listed || slices.ContainsFunc(files, func(file string) bool { return strings.HasSuffix(file, "/"+name) && present(file) })
	})
	if !inGit || len(names) == 0 {
		return names
	}
	// What git ignores is made by a build or by each user, and may well be absent.
	ignored := checkout.Ignored(names)
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(ignored, name) })
}

// walk lists the files of a folder outside git, and reports whether it was small enough to list whole.
func walk(root string) (files []string, whole bool) {
	const most = 2000
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, err error) error {
		if files = append(files, name); len(files) > most {
			return fs.SkipAll
		}
		return err
	})
	return files, err == nil && len(files) <= most
}
