package host

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/internal/userfile"
)

// Start is where a session starts, which decides what its host loads.
type Start struct {
	User
	// Root is the top of the checkout. Dir is that or a folder in it.
	Root, Dir string
}

// downFrom returns the folders from top down to Dir.
func (s Start) downFrom(top string) []string {
	var dirs []string
	for dir := s.Dir; ; dir = filepath.Dir(dir) {
		if dirs = append(dirs, dir); dir == top || dir == filepath.Dir(dir) {
			slices.Reverse(dirs)
			return dirs
		}
	}
}

// UsualFiles are the instruction files that the commonest hosts load, from the top of a checkout.
var UsualFiles = []string{"AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "GEMINI.md"}

// HoldsInstructions reports whether a file is one in which an agent keeps what later sessions must know.
func HoldsInstructions(file string) bool {
	file = filepath.ToSlash(file)
	return strings.HasSuffix(file, ".md") &&
		(IsInstructions(filepath.Base(file)) || text.ContainsAny(file, "/memory/", ".claude/rules/", "copilot-instructions"))
}

// InstructionPatterns match the files of a checkout in which a team may keep instructions for any host.
var InstructionPatterns = []string{"*.md", ".claude/*.md", ".github/*.md", ".cursor/rules/*.md*"}

// IsInstructions reports whether name is that of a usual instruction file, in any case.
func IsInstructions(name string) bool {
	return slices.ContainsFunc(UsualFiles, func(file string) bool { return strings.EqualFold(file, name) })
}

// UsualInstructions stands in for [Setup.Instructions] where no host is named.
func UsualInstructions(s Start) string {
	var l loader
	for _, name := range UsualFiles {
		l.load(filepath.Join(s.Root, name), "")
	}
	return l.String()
}

// loader gathers instruction files as a host does. In doubt it leaves a file
// out: the brief then has a line too many, where otherwise a rule would be lost.
type loader struct {
	strings.Builder
	// hops is how deep @path imports are followed, and home is what ~ means in one.
	hops int
	home string
	// dropsComments says that the host leaves out HTML comments.
	dropsComments bool
	seen          []string
}

var (
	htmlComment = text.Pattern(`(?s)<!--.*?-->`)
	code        = text.Pattern("(?s)```.*?```|`[^`\n]*`")
	fileImport  = text.Pattern(`(?:^|\s)@(\S+)`)
)

// load adds a file, and those that it imports from within the folder reach, unless that is "".
func (l *loader) load(path, reach string) { l.follow(path, reach, l.hops) }

func (l *loader) follow(path, reach string, hops int) {
	content := readInstructions(path)
	if content == "" || slices.Contains(l.seen, path) {
		return
	}
	l.seen = append(l.seen, path)
	if l.dropsComments && strings.Contains(content, "<!--") {
		content = htmlComment().ReplaceAllString(content, "")
	}
	l.WriteString(content + "\n\n")
	if hops == 0 || reach == "" || !strings.Contains(content, "@") {
		return
	}
	for _, match := range fileImport().FindAllStringSubmatch(code().ReplaceAllString(content, ""), -1) {
		imported := match[1]
		if rest, ok := strings.CutPrefix(imported, "~/"); ok && l.home != "" {
			imported = filepath.Join(l.home, rest)
		} else if !filepath.IsAbs(imported) {
			imported = filepath.Join(filepath.Dir(path), imported)
		}
		if inner, err := filepath.Rel(reach, imported); err == nil && filepath.IsLocal(inner) {
			l.follow(imported, reach, hops-1)
		}
	}
}

// loadFirst adds the first of the files that there is in dir, and reports whether there is one.
func (l *loader) loadFirst(dir string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		l.load(filepath.Join(dir, name), "")
		return err == nil
	})
}

// loadRules adds the files under dir whose names have the suffix, and whose front matter says that they always apply.
func (l *loader) loadRules(dir, suffix, reach string, always func(frontMatter map[string]string) bool) {
	// What cannot be listed, the host cannot load either.
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error {
		if path := filepath.Join(dir, name); strings.HasSuffix(name, suffix) {
			if fields, _ := frontMatter(readInstructions(path)); always(fields) {
				l.load(path, reach)
			}
		}
		return nil
	})
}

// frontMatter returns the keys of a Markdown file's front matter, each with its value on one line, and the text
// that follows. A nested key keeps its indentation. Hosts accept more than YAML does, such as a colon in a bare value.
func frontMatter(content string) (fields map[string]string, body string) {
	rest, ok := strings.CutPrefix(strings.TrimPrefix(content, "\uFEFF"), "---")
	if !ok {
		return nil, content
	}
	head, body, _ := strings.Cut(rest, "\n---")
	fields, last := map[string]string{}, ""
	for line := range strings.Lines(head) {
		if key, value, _ := strings.Cut(line, ":"); fields[last] == "" || strings.HasPrefix(last, " ") || line[0] != ' ' {
			last, fields[key] = key, strings.TrimSpace(value)
		} else {
			fields[last] += " " + strings.TrimSpace(line)
		}
	}
	for key, value := range fields {
		fields[key] = scalar(value)
	}
	return fields, body
}

// scalar returns a value of YAML without its quotes, or the mark that opens a block.
func scalar(value string) string {
	switch n := len(value); {
	case n > 1 && value[0] == '"' && value[n-1] == '"':
		return strings.ReplaceAll(value[1:n-1], `\"`, `"`)
	case n > 1 && value[0] == '\'' && value[n-1] == '\'':
		return strings.ReplaceAll(value[1:n-1], "''", "'")
	case text.HasAnyPrefix(value, ">", "|"):
		_, value, _ = strings.Cut(value, " ")
	}
	return value
}

// readInstructions returns a file's text, or "" if it cannot be read or is larger than any host loads.
func readInstructions(path string) string {
	const largest = 1 << 20
	if info, err := os.Stat(path); err != nil || info.Size() > largest {
		return ""
	}
	data, _ := userfile.Read(path)
	return string(data)
}

// setting returns a value from a host's JSON settings. One that cannot be read is missing.
func setting(file string, keys ...string) jsonscan.Value {
	data, _ := userfile.Read(file)
	data, _ = hujson.Standardize(data)
	value := jsonscan.Of(data)
	for _, key := range keys {
		value = value.Get(key)
	}
	return value
}
