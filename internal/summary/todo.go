package summary

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/memory"
)

// task is one item of the agent's to-do list.
type task struct {
	id, text string
	// detail is the description that some lists have.
	detail      string
	begun, done bool
	row         *memory.Row
}

// todo returns what is open on the agent's latest list, and one entry of what is done.
func todo(rows []memory.Row, calls []call) []memory.Entry {
	var tasks []task
	for _, c := range calls {
		if !c.failed() {
			tasks = c.applyTo(tasks)
		}
	}
	var entries []memory.Entry
	var done []string
	for _, t := range tasks {
		if t.done {
			done = append(done, t.text)
		} else {
			entries = append(entries, quoting(t.row, topicTodo, t.open()))
		}
	}
	if len(entries) > 0 && predatesRequest(rows) {
		entries = slices.Insert(entries, 0, quoting(tasks[0].row, topicTodo, staleList))
	}
	if len(done) > 0 {
		entries = append(entries, quoting(tasks[0].row, topicTodo, excerpt("[x] "+strings.Join(done, "; "), 4*lineChars)))
	}
	return entries
}

// open returns the line of a task that is not done.
func (t task) open() string {
	line := "[ ] " + excerpt(t.text, lineChars)
	if t.begun {
		line += " (in progress)"
	}
	if t.detail != "" {
		line += ": " + excerpt(t.detail, lineChars)
	}
	return line
}

// staleList warns of a list that the agent stopped keeping, lest its work be done twice.
const staleList = "(Not updated since an earlier request, so some of these may be done.)"

// predatesRequest reports whether the user has asked for something else since the list was last changed.
func predatesRequest(rows []memory.Row) bool {
	for i := len(rows) - 1; i >= 0 && !keepsList(&rows[i]); i-- {
		if opensRequest(&rows[i]) {
			return true
		}
	}
	return false
}

// keepsList reports whether a row is a call that sets or changes the list.
func keepsList(row *memory.Row) bool {
	return row.Role == memory.RoleCall && (row.Action == memory.ActionTodo || row.Tool == "TaskCreate" || row.Tool == "TaskUpdate")
}

// applyTo returns the list as a call leaves it. Most hosts set the whole list at
// once; Claude Code also has tools that add and change one item.
func (c call) applyTo(tasks []task) []task {
	switch {
	case c.Action == memory.ActionTodo:
		tasks = nil
		for line := range strings.Lines(c.Text) {
			if box, text, ok := strings.Cut(oneLine(line), "] "); ok && (box == "[x" || box == "[ ") {
				tasks = append(tasks, task{text: text, done: box == "[x", row: c.Row})
			}
		}
	case c.Tool == "TaskCreate" && c.result != nil && c.argument("subject") != "":
		_, id, _ := strings.Cut(c.result.Text, "#")
		id, _, _ = strings.Cut(id, " ")
		tasks = append(tasks, task{id: id, text: c.argument("subject"), detail: c.argument("description"), row: c.Row})
	case c.Tool == "TaskUpdate":
		i := slices.IndexFunc(tasks, func(t task) bool { return t.id == c.argument("taskId") })
		switch status := c.argument("status"); {
		case i < 0 || status == "":
		case status == "deleted":
			tasks = slices.Delete(tasks, i, i+1)
		default:
			tasks[i].begun, tasks[i].done = status == "in_progress", status == "completed"
		}
	}
	return tasks
}

// argument returns the first line of a named argument of the call.
func (c call) argument(name string) string {
	for line := range strings.Lines(c.Text) {
		if value, ok := strings.CutPrefix(line, name+": "); ok {
			return oneLine(value)
		}
	}
	return ""
}
