package digest

import (
	"path"
	"slices"
	"strings"

	"github.com/mem-engine/mem/memory"
)

// call is a call's row, with its place among the rows and its result, if any.
type call struct {
	*memory.Row
	at     int
	result *memory.Row
}

func pair(rows []memory.Row) []call {
	var calls []call
	open := map[string]int{}
	for i := range rows {
		switch row := &rows[i]; row.Role {
		case memory.RoleCall:
			open[row.CallID] = len(calls)
			calls = append(calls, call{Row: row, at: i})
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

// ChangedFiles returns the files that the rows' calls edit, by the time of their
// last edit. An edit that failed or was refused does not count.
func ChangedFiles(rows []memory.Row) []string {
	files, _ := Edits(rows)
	return files
}

// Edits is like [ChangedFiles], and also counts the edits of each file.
func Edits(rows []memory.Row) (files []string, counts map[string]int) {
	counts = map[string]int{}
	for _, c := range slices.Backward(pair(rows)) {
		if c.Action != memory.ActionEdit || c.failed() {
			continue
		}
		for _, name := range slices.Backward(c.Paths) {
			name = oneLine(name)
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
	switch c.Action {
	case memory.ActionTodo:
		return ""
	case memory.ActionRun:
		line = "Ran " + span(commandLine(c.Text))
	case memory.ActionSearch:
		line = "Searched for " + span(excerpt(oneLine(c.Text), lineChars/2))
	case memory.ActionEdit:
		line = "Edited " + c.files()
	case memory.ActionRead:
		line = "Read " + c.files()
	default:
		line = "Called " + oneLine(c.Tool) + ": " + excerpt(oneLine(c.Text), lineChars/2)
	}
	switch {
	case c.result == nil:
		return line + " (no result)"
	case c.failed():
		return line + " (failed)"
	}
	return line
}

func (c call) files() string {
	names := make([]string, len(c.Paths))
	for i, name := range c.Paths {
		names[i] = path.Base(name)
	}
	return excerpt(oneLine(strings.Join(names, ", ")), lineChars)
}

// commandLine returns a command without what only moves it or trims its output.
func commandLine(command string) string {
	for strings.HasPrefix(command, "cd ") {
		_, rest, ok := strings.Cut(command, " && ")
		if !ok {
			break
		}
		command = rest
	}
	for _, trailer := range []string{" 2>&1", " 2>/dev/null", " | head", " | tail", "\n"} {
		command, _, _ = strings.Cut(command, trailer)
	}
	return excerpt(oneLine(command), lineChars*3/4)
}

// looksAround reports whether a command only reads or moves files. Its failure
// means no more than "not found", and its success nothing.
func looksAround(command string) bool {
	return opens(plain(command), "ls|cat|cd|echo|printf|grep|rg|find|fd|head|tail|sed|awk|wc|pwd|which|test|tree|stat|file|nl|diff|sleep|"+
		"mkdir|rm|mv|cp|jq|for|git status|git diff|git log|git show|git branch|git add|git grep|git rev parse|git ls tree|git ls files")
}

// checks returns how each command ended when last run, and each edit that was
// tried and never made, oldest first.
func checks(calls []call) []memory.Entry {
	// A failure is stale once the agent has done this much more and not come back to it.
	const horizon = 80
	var entries []memory.Entry
	seen, edited := map[string]bool{}, map[string]bool{}
	for i, c := range slices.Backward(calls) {
		if c.Action == memory.ActionEdit {
			for _, name := range c.Paths {
				edited[name] = edited[name] || !c.failed()
			}
		}
		if c.Action != memory.ActionRun || c.result == nil {
			continue
		}
		command := commandLine(c.Text)
		if seen[command] || looksAround(command) {
			continue
		}
		seen[command] = true
		switch fault := firstError(c.result.Text); {
		case !c.failed() && !reportsFailure(fault):
			entries = append(entries, quoting(c.Row, topicCommand, span(command)+" succeeded"))
		case len(calls)-i <= horizon:
			e := quoting(c.Row, topicFailure, span(command)+" failed when last run: "+fault)
			e.Evidence = append(e.Evidence, quoting(c.result, "", "").Evidence...)
			entries = append(entries, e)
		}
	}
	slices.Reverse(entries)

	for _, c := range calls {
		for _, name := range c.Paths {
			if c.Action == memory.ActionEdit && !edited[name] {
				edited[name] = true
				entries = append(entries, quoting(c.Row, topicFailure, span(oneLine(name))+" was not changed: the edit failed or was refused"))
			}
		}
	}
	return entries
}

// reportsFailure recognises a test runner's or a compiler's verdict, for which
// the exit status may have been lost in a pipe.
func reportsFailure(line string) bool {
	for _, verdict := range []string{"--- FAIL", "FAIL", "panic:", "Traceback ", "error[", "npm ERR!"} {
		if strings.HasPrefix(line, verdict) {
			return true
		}
	}
	return false
}

// firstError returns the line of some output that most likely says what went wrong.
func firstError(output string) string {
	best, bestRank := "", 0
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		lower, rank := strings.ToLower(line), 1
		switch {
		case len(line) < 8 || strings.HasPrefix(lower, "exit code") || strings.HasPrefix(lower, "command exited"):
			continue
		case strings.HasPrefix(line, "--- FAIL") || strings.Contains(line, "Error: "):
			rank = 5
		case hasPosition(line):
			rank = 4
		case reportsFailure(line):
			rank = 3
		case strings.Contains(lower, "error") || strings.Contains(lower, "fail") || strings.Contains(lower, "fatal"):
			rank = 2
		}
		if rank > bestRank {
			best, bestRank = line, rank
		}
	}
	if best == "" {
		best = output
	}
	return excerpt(oneLine(best), lineChars)
}

// hasPosition reports whether a line starts with a file's name and a place in it.
func hasPosition(line string) bool {
	place, _, ok := strings.Cut(line, ": ")
	file := strings.TrimRight(place, "0123456789:,()")
	return ok && file != place && strings.Contains(file, ".") && !strings.Contains(file, " ")
}

// consulted returns an entry that names the files read last and not changed.
func consulted(calls []call, budget int) []memory.Entry {
	seen := map[string]bool{}
	for _, c := range calls {
		for _, name := range c.Paths {
			seen[name] = seen[name] || c.Action == memory.ActionEdit
		}
	}
	var entry memory.Entry
	var files []string
	for _, c := range slices.Backward(calls) {
		if c.Action != memory.ActionRead || c.failed() || len(c.Paths) == 0 || seen[c.Paths[0]] {
			continue
		}
		seen[c.Paths[0]] = true
		files = append(files, oneLine(c.Paths[0]))
		list := strings.Join(byFolder(files), "\n")
		if length(list) > budget*readShare/100 {
			break
		}
		if entry.Text == "" {
			entry = quoting(c.Row, topicRead, list)
		} else {
			entry.Text, entry.Evidence = list, append(entry.Evidence, quoting(c.Row, "", "").Evidence...)
		}
	}
	return []memory.Entry{entry}
}
