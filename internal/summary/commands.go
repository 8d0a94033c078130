package summary

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/memory"
)

// commandLine returns a command without what only moves it or trims its output.
func commandLine(command string) string {
	for strings.HasPrefix(command, "cd ") {
		_, rest, ok := strings.Cut(command, " && ")
		if !ok {
			break
		}
		command = rest
	}
	for _, trailer := range []string{" 2>&1", " 2>/dev/null", " | head", " | tail"} {
		command, _, _ = strings.Cut(command, trailer)
	}
	return excerpt(oneLine(command), lineChars*3/4)
}

// looksAround reports whether a command only reads or moves files. Its failure
// means no more than "not found", and its success nothing.
func looksAround(command string) bool {
	return opens(plain(command), "ls|cat|cd|echo|printf|grep|rg|find|fd|head|tail|sed|awk|wc|pwd|which|test|tree|stat|file|nl|diff|sleep|"+
		"date|open|code|mkdir|rm|mv|cp|jq|for|git status|git diff|git log|git show|git branch|git add|git grep|git rev parse|git ls tree|git ls files")
}

// checks returns how each command ended when last run, and each edit that was
// tried and never made, oldest first.
func checks(calls []call) []memory.Entry {
	// A failure is stale once the agent has done this much more and not come back to it.
	const horizon = 60
	var entries []memory.Entry
	seen, edited := map[string]bool{}, map[string]bool{}
	for i, c := range slices.Backward(calls) {
		if c.Action == memory.ActionEdit {
			for _, name := range c.files {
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
		case len(calls)-i <= horizon && !seen[withoutDigits(fault)]:
			seen[withoutDigits(fault)] = true
			e := quoting(c.Row, topicFailure, span(command)+" failed when last run: "+fault)
			cite(&e, c.result)
			entries = append(entries, e)
		}
	}
	slices.Reverse(entries)

	for _, c := range calls {
		for _, name := range c.files {
			if c.Action == memory.ActionEdit && !edited[name] {
				edited[name] = true
				entries = append(entries, quoting(c.Row, topicFailure, span(name)+" was not changed: the edit failed or was refused"))
			}
		}
	}
	return entries
}

// withoutDigits makes two reports of one fault alike, whatever their times and line numbers.
func withoutDigits(s string) string {
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' {
			return -1
		}
		return r
	}, s)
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
