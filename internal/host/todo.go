package host

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
)

// Task is one item of the agent's to-do list.
type Task struct {
	id string
	// Detail is the description that some lists have.
	Text, Detail string
	Begun, Done  bool
	// Row is the call that put it on the list.
	Row *memory.Row
}

// todoList writes a whole list as a row has it.
func todoList(items jsonscan.Value) string {
	var list strings.Builder
	for item := range items.Items() {
		box := "[ ] "
		if status := item.Get("status"); status.Is("completed") || status.Is("cancelled") {
			box = "[x] "
		}
		list.WriteString(box + text.Line(item.First("content", "step", "description").Str()) + "\n")
	}
	return list.String()
}

// ChangesTasks reports whether a row is a call that sets or changes the list.
func ChangesTasks(row *memory.Row) bool {
	return row.Role == memory.RoleCall && (row.Action == memory.ActionTodo || row.Tool == "TaskCreate" || row.Tool == "TaskUpdate")
}

// TasksAfter returns the list as a call leaves it, whose result may be nil. Most hosts set
// the whole list at once; Claude Code also has tools that add and change one item.
func TasksAfter(tasks []Task, call, result *memory.Row) []Task {
	switch {
	case call.Action == memory.ActionTodo:
		tasks = nil
		for line := range strings.Lines(call.Text) {
			if box, item, ok := strings.Cut(text.Line(line), "] "); ok && (box == "[x" || box == "[ ") {
				tasks = append(tasks, Task{Text: item, Done: box == "[x", Row: call})
			}
		}
	case call.Tool == "TaskCreate" && result != nil && argument(call, "subject") != "":
		_, id, _ := strings.Cut(result.Text, "#")
		id, _, _ = strings.Cut(id, " ")
		tasks = append(tasks, Task{id: id, Text: argument(call, "subject"), Detail: argument(call, "description"), Row: call})
	case call.Tool == "TaskUpdate":
		i := slices.IndexFunc(tasks, func(t Task) bool { return t.id == argument(call, "taskId") })
		switch status := argument(call, "status"); {
		case i < 0 || status == "":
		case status == "deleted":
			tasks = slices.Delete(tasks, i, i+1)
		default:
			tasks[i].Begun, tasks[i].Done = status == "in_progress", status == "completed"
		}
	}
	return tasks
}
