package summary

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/memory"
)

// todo returns what is open on the agent's latest list, and one entry of what is done.
func todo(rows []memory.Row, calls []call) []memory.Entry {
	var tasks []host.Task
	for _, c := range calls {
		if !c.failed() {
			tasks = host.TasksAfter(tasks, c.Row, c.result)
		}
	}
	var entries []memory.Entry
	var done []string
	for _, t := range tasks {
		if t.Done {
			done = append(done, oneLine(t.Text))
		} else {
			entries = append(entries, quoting(t.Row, topicTodo, openTask(t)))
		}
	}
	if len(entries) > 0 && predatesRequest(rows) {
		entries = slices.Insert(entries, 0, quoting(tasks[0].Row, topicTodo, staleList))
	}
	if len(done) > 0 {
		entries = append(entries, quoting(tasks[0].Row, topicTodo, excerpt("[x] "+strings.Join(done, "; "), 4*lineChars)))
	}
	return entries
}

// openTask returns the line of a task that is not done.
func openTask(t host.Task) string {
	line := "[ ] " + excerpt(oneLine(t.Text), lineChars)
	if t.Begun {
		line += " (in progress)"
	}
	if t.Detail != "" {
		line += ": " + excerpt(oneLine(t.Detail), lineChars)
	}
	return line
}

// staleList warns of a list that the agent stopped keeping, lest its work be done twice.
const staleList = "(Not updated since an earlier request, so some of these may be done.)"

// predatesRequest reports whether the user has asked for something else since the list was last changed.
func predatesRequest(rows []memory.Row) bool {
	for i := len(rows) - 1; i >= 0 && !host.ChangesTasks(&rows[i]); i-- {
		if opensRequest(&rows[i]) {
			return true
		}
	}
	return false
}
