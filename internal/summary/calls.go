package summary

import (
	"path"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/shell"
	"github.com/mem-engine/mem/memory"
)

// call is a call's row, with its result, if any.
type call struct {
	*memory.Row
	result *memory.Row
	// remark is what the agent said next, if it did before the user spoke.
	remark *memory.Row
	// files are its Paths, from the session's top folder.
	files []string
}

func pair(rows []memory.Row) []call {
	// An agent moves between folders, and a path counts from where it then was.
	var top string
	for i := range rows {
		if dir := rows[i].Dir; dir != "" && (top == "" || strings.HasPrefix(top, dir+"/")) {
			top = dir
		}
	}
	var calls []call
	open, unremarked := map[string]int{}, 0
	for i := range rows {
		switch row := &rows[i]; row.Role {
		case memory.RoleCall:
			open[row.CallID] = len(calls)
			c := call{Row: row}
			for _, name := range row.Paths {
				if strings.HasPrefix(row.Dir, "/") && !path.IsAbs(name) {
					name = path.Join(row.Dir, name)
				}
				if top != "" {
					name = strings.TrimPrefix(name, top+"/")
				}
				c.files = append(c.files, oneLine(name))
			}
			calls = append(calls, c)
		case memory.RoleAssistant:
			// After more calls than this, the agent speaks of something else.
			const reach = 4
			for j := max(unremarked, len(calls)-reach); j < len(calls); j++ {
				calls[j].remark = row
			}
			unremarked = len(calls)
		case memory.RoleUser:
			unremarked = len(calls)
		case memory.RoleResult:
			if at, ok := open[row.CallID]; ok {
				calls[at].result = row
				delete(open, row.CallID)
			}
		}
	}
	return calls
}

func (c call) failed() bool { return c.result != nil && c.result.Failed }

// Edits returns the files that the rows' calls edit, by the time of their last
// edit, and how often each was edited. An edit that failed or was refused does not count.
func Edits(rows []memory.Row) (files []string, counts map[string]int) { return editsIn(pair(rows)) }

func editsIn(calls []call) (files []string, counts map[string]int) {
	counts = map[string]int{}
	for _, c := range slices.Backward(calls) {
		if c.Action != memory.ActionEdit || c.failed() {
			continue
		}
		for _, name := range slices.Backward(c.files) {
			if counts[name]++; counts[name] == 1 {
				files = append(files, name)
			}
		}
	}
	slices.Reverse(files)
	return files, counts
}

// describe says in a line what a call did.
func (c call) describe() string {
	var line string
	if host.ChangesTasks(c.Row) {
		return "" // the list shows it
	}
	switch c.Action {
	case memory.ActionRun:
		line = "Ran " + c.line(shell.Parse(c.Text))
	case memory.ActionSearch:
		line = "Searched for " + span(excerpt(oneLine(c.Text), lineChars/2))
	case memory.ActionEdit:
		if line = "Edited " + c.names(); len(c.declares()) > 0 {
			line += " (" + excerpt(strings.Join(c.declares(), ", "), lineChars) + ")"
		}
	case memory.ActionRead:
		line = "Read " + c.names()
	default:
		line = "Called " + oneLine(c.Tool) + ": " + excerpt(oneLine(c.Text), lineChars/2)
	}
	switch {
	case c.result == nil:
		return line + " (no result)"
	case c.failed(), slices.ContainsFunc(c.work(), func(command shell.Command) bool { return command.Failed(c.result) }):
		return line + " (failed)"
	}
	return line
}

// names returns the names of the call's files, without their folders.
func (c call) names() string {
	names := lists.Map(c.files, path.Base)
	return excerpt(oneLine(strings.Join(names, ", ")), lineChars)
}

// consulted returns an entry that names the files read last and not changed.
func consulted(calls []call) []memory.Entry {
	const room = 240
	seen := map[string]bool{}
	for _, c := range calls {
		for _, name := range c.files {
			seen[name] = seen[name] || c.Action == memory.ActionEdit
		}
	}
	entry := memory.Entry{Topic: topicRead}
	var files []string
	for _, c := range slices.Backward(calls) {
		if c.Action != memory.ActionRead || c.failed() || len(c.files) == 0 || seen[c.files[0]] || path.IsAbs(c.files[0]) {
			continue
		}
		seen[c.files[0]], files = true, append(files, c.files[0])
		list := strings.Join(byFolder(files), "\n")
		if length(list) > room {
			break
		}
		entry.Text = list
		cite(&entry, c.Row)
	}
	return []memory.Entry{entry}
}
