package summary

import (
	"path"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
)

const (
	modifier   = `(?:export|default|pub(?:\([\w ]+\))?|public|private|protected|internal|static|final|abstract|async|override|data|@\w+)`
	keyword    = `(?:func|def|fn|fun|function\*?|class|type|interface|struct|enum|trait|protocol|actor)`
	identifier = `([A-Za-z_]\w*)`
)

// declaration matches a line that starts a function or a type in the common languages, and captures its name.
var declaration = text.Pattern(`^\s*(?:` + modifier + ` )*` + keyword + ` (?:\([^)]*\) |self\.)?` + identifier + `(?:[(<\[:]| [^,]*[{=(])` +
	`|^(?:export )?const ` + identifier + `(?:: [^=]+)? = (?:async )?(?:\(|function)` +
	`|^\s+(?:` + modifier + ` )+(?:[\w<>\[\]]+ )?` + identifier + `\(`)

// Declared returns, for each file that the rows' calls edit, the functions and
// types whose first lines the edits wrote, the latest edit's first.
func Declared(rows []memory.Row) map[string][]string {
	const reach = 600 // calls; no list has room for the names of older edits
	declared, calls := map[string][]string{}, pair(rows)
	for _, c := range slices.Backward(calls[max(0, len(calls)-reach):]) {
		if names := c.declares(); len(names) > 0 && !c.failed() {
			declared[c.files[0]] = lists.AppendNew(declared[c.files[0]], names...)
		}
	}
	return declared
}

// declares returns the functions and types whose first lines a call writes to a file of code.
func (c call) declares() []string {
	// The row of a patch to several files does not say which line is whose.
	if c.Action != memory.ActionEdit || len(c.files) != 1 || slices.Contains([]string{".md", ".mdx", ".txt", ".rst"}, path.Ext(c.files[0])) {
		return nil
	}
	lines := strings.Split(strings.TrimSpace(c.Text), "\n")
	if last := len(lines) - 1; last > 2 && !strings.HasSuffix(lines[last], "}") {
		lines = lines[:last] // an edit that ends on the opening of a declaration only used it to find its place
	}
	var names []string
	for _, line := range lines {
		if m := declaration().FindStringSubmatch(line); m != nil {
			names = append(names, m[1]+m[2]+m[3])
		}
	}
	return names
}
