package marker

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/mem-engine/mem/memory"
)

// WithoutContract deletes the rows that hold the words of a contract, which may
// be at the given path as well as at the usual one. Otherwise it would reach a
// model and the log, and outlive `mem contract clear`. A call's result goes with the call.
func WithoutContract(rows []memory.Row, path string) []memory.Row {
	isContract := func(name string) bool {
		return IsMemFile(name) || name == path || strings.HasSuffix(path, "/"+name)
	}
	dropped := map[string]bool{}
	return slices.DeleteFunc(rows, func(row memory.Row) bool {
		quotes := row.Role != memory.RoleUser && strings.Contains(row.Text, memory.ContractHeading+"\n")
		switch row.Role {
		case memory.RoleCall:
			dropped[row.CallID] = quotes || slices.ContainsFunc(row.Paths, isContract) ||
				row.Action == memory.ActionRun && (len(Invocations(row.Text, "contract")) > 0 || mentionsFile(row.Text, path))
			return dropped[row.CallID]
		case memory.RoleResult:
			return quotes || dropped[row.CallID]
		}
		return quotes
	})
}

// mentionsFile reports whether a command has the file at path, whole or relative, as one of its words.
func mentionsFile(command, path string) bool {
	if path == "" || !strings.Contains(command, filepath.Base(path)) {
		return false
	}
	return slices.ContainsFunc(strings.Fields(command), func(word string) bool {
		word = strings.TrimPrefix(strings.Trim(word, `"'<>;`), "./")
		return word == path || strings.HasSuffix(path, "/"+word)
	})
}
