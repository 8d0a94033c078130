package extractive

import (
	"path"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/shell"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
)

// changedFiles returns the project's files that an edit writes, changes or deletes.
func changedFiles(row *memory.Row) []string {
	if row.Action != memory.ActionEdit {
		return nil
	}
	return lists.Choose(row.Paths, func(name string) (string, bool) {
		name, inside := within(name, row.Dir)
		return name, inside && name != "" && !strings.ContainsAny(name, "\n`") && !host.InWorktree(name)
	})
}

// editedFiles returns those of them that are there afterwards.
func editedFiles(row *memory.Row) []string {
	if files := changedFiles(row); len(files) > 0 {
		return lists.Without(files, removedFiles(row))
	}
	return nil
}

// removedFiles returns the project's files that a call deletes or moves away.
func removedFiles(row *memory.Row) []string {
	files := slices.Clone(row.Removed)
	if mayRemove(row) {
		for _, command := range shell.Parse(row.Text) {
			for _, file := range command.Removed() {
				if !path.IsAbs(file) {
					file = path.Join(command.Dir, file)
				}
				files = append(files, file)
			}
		}
	}
	return lists.Choose(files, func(file string) (string, bool) {
		file, inside := within(file, row.Dir)
		return file, inside && file != ""
	})
}

// mayRemove reports, without parsing it, whether a row is a command line that could delete or move a file.
func mayRemove(row *memory.Row) bool {
	return isShellCall(row) && text.ContainsAny(row.Text, "rm ", "mv ")
}

// deletions follows the calls that remove files. Some transcripts have no results, so
// a removal counts from its call, and is taken back if the call turns out to be stopped.
type deletions []deletion

type deletion struct {
	Call  string
	Files []string
}

// read returns the files that a call removes, or that a result shows to be still there.
func (d *deletions) read(row *memory.Row) (removed, spared []string) {
	switch row.Role {
	case memory.RoleCall:
		if removed = removedFiles(row); len(removed) > 0 && row.CallID != "" {
			*d = lastOf(append(*d, deletion{strings.Clone(row.CallID), lists.Map(removed, strings.Clone)}), openCalls)
		}
	case memory.RoleResult:
		if i := slices.IndexFunc(*d, func(open deletion) bool { return open.Call == row.CallID }); i >= 0 {
			if shell.ShowsInterruption(text.Cut(row.Text, 200)) {
				spared = (*d)[i].Files
			}
			*d = slices.Delete(*d, i, i+1)
		}
	}
	return removed, spared
}
