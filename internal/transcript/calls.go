package transcript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
)

// Invocation is a tool call, whatever its host.
type Invocation struct {
	id, Tool, Text string
	Action         memory.Action
	// Paths are the files that it names, and Removed those that it deletes or moves away.
	Paths, Removed []string
	Dir            string // where it runs, if it says
	// Own says that it is to mem, and so gives no row, and Delegates that it hands a task to a subagent.
	Own, Delegates bool
	// Answers is for a call that puts questions to the user. It finds the answers in the result, as [Answer] spells them.
	Answers func(output string) (string, bool)
	// Approval is for a call that proposes a plan. It splits the result into the host's notice and the plan, if that was approved.
	Approval func(output string) (notice, plan string)
}

// Call adds a tool call. input is an object, or a string that holds one or is
// the tool's one argument.
func (b *Builder) Call(id, tool string, input jsonscan.Value) {
	freeform := input.Str()
	if freeform != "" {
		if parsed, err := b.arguments.Parse([]byte(freeform)); err == nil && parsed.Kind() == jsonscan.Object {
			input, freeform = parsed, ""
		}
	}
	if input.Kind() == jsonscan.Object {
		b.Whole.call(id, tool, input.Raw())
	} else {
		b.Whole.plainCall(id, tool, "input", freeform)
	}
	call := b.formats.Describe(tool, input, freeform)
	b.addCall(id, call)
	// Words that more work follows close no turn. Deciding so now, and not at the
	// turn's end, gives the same rows whenever the file is read.
	if waits := call.Answers != nil || call.Approval != nil; !waits && call.Action != memory.ActionTodo && !b.Next.Subagent {
		b.interim[b.lastSaid] = true
	}
}

// ShellCall adds a command that a host records apart from its tool calls.
func (b *Builder) ShellCall(id, command string) {
	b.Whole.plainCall(id, "shell", "command", command)
	b.addCall(id, Invocation{Tool: "shell", Action: memory.ActionRun, Text: command})
}

// EditCall adds an edit of which the host records only the file.
func (b *Builder) EditCall(id, file string) {
	b.Whole.plainCall(id, "edit", "path", file)
	b.addCall(id, Invocation{Tool: "edit", Action: memory.ActionEdit, Paths: []string{file}})
}

func (b *Builder) addCall(id string, call Invocation) {
	call.id, call.Tool = Field(id), Field(call.Tool)
	row := b.row(memory.RoleCall, "")
	row.CallID, row.Tool, row.Action = call.id, call.Tool, call.Action
	if path.IsAbs(call.Dir) {
		row.Dir = Field(call.Dir)
	}
	for _, name := range call.Paths[:min(len(call.Paths), maxPaths)] {
		call.Own = call.Own || marker.IsMemFile(name)
		if stored := Field(relative(name, row.Dir)); stored != "" && !slices.Contains(row.Paths, stored) {
			if row.Paths = append(row.Paths, stored); slices.Contains(call.Removed, name) {
				row.Removed = append(row.Removed, stored)
			}
		}
	}
	call.Own = call.Own || call.Action == memory.ActionRun && isOwnCommand(call.Text)
	pending := call
	pending.Text, pending.Paths, pending.Removed = "", nil, nil // they can be large, and the result needs none
	if b.calls[id] = &pending; call.Own {
		return
	}
	if row.Text = call.cut().apply(call.Text); call.Action == memory.ActionEdit || call.Action == memory.ActionRead {
		row.Text = strings.TrimSpace(strings.Join(row.Paths, "\n") + "\n" + row.Text)
	}
	row.Text = cmp.Or(row.Text, row.Tool)
	b.add(row)
}

// isOwnCommand reports whether a command line runs mem, or shows or writes one of its files.
func isOwnCommand(line string) bool {
	firstLine, _, _ := strings.Cut(line, "\n")
	return marker.RunsMem(line) || text.HasAnyPrefix(line, "cat ", "head ", "tail ", "sed ", "nl ") && slices.ContainsFunc(strings.Fields(firstLine), marker.IsMemFile)
}

// maxPaths bounds the files that one call is said to name.
const maxPaths = 200

func (call *Invocation) cut() cut {
	switch {
	case call.Action == memory.ActionRun && text.ContainsAny(call.Text, "git commit", "gh pr create"):
		return cutCommit
	case call.Action == memory.ActionRun:
		return cutCommand
	case call.Action == memory.ActionEdit:
		return cutEdit
	case call.Action == memory.ActionTodo:
		return cutTodo
	}
	return cutInput
}

// relative returns name relative to dir if it is inside it.
func relative(name, dir string) string {
	rest, inside := strings.CutPrefix(name, strings.TrimRight(dir, `/\`))
	if inside && dir != "" && len(rest) > 1 && (rest[0] == '/' || rest[0] == '\\') {
		return strings.ReplaceAll(rest[1:], rest[:1], "/")
	}
	return strings.TrimPrefix(name, "./")
}
