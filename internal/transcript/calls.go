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

// invocation is a tool call, whatever its host.
type invocation struct {
	tool    string
	action  memory.Action
	text    string
	paths   []string
	removed []string
	dir     string // where it runs, if it says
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
	call := b.addCall(id, b.formats.describe(tool, input, freeform))
	// Words that more work follows close no turn. Deciding so now, and not at the
	// turn's end, gives the same rows whenever the file is read.
	if waits := call.remember(tool, input); !waits && call.action != memory.ActionTodo && !b.Next.Subagent {
		b.interim[b.lastSaid] = true
	}
}

// ShellCall adds a command that a host records apart from its tool calls.
func (b *Builder) ShellCall(id, command string) {
	b.Whole.plainCall(id, "shell", "command", command)
	b.addCall(id, invocation{tool: "shell", action: memory.ActionRun, text: command})
}

// EditCall adds an edit of which the host records only the file.
func (b *Builder) EditCall(id, file string) {
	b.Whole.plainCall(id, "edit", "path", file)
	b.addCall(id, invocation{tool: "edit", action: memory.ActionEdit, paths: []string{file}})
}

func (b *Builder) addCall(id string, call invocation) *pendingCall {
	pending := &pendingCall{id: Field(id), tool: Field(call.tool), action: call.action}
	b.calls[id] = pending

	row := b.row(memory.RoleCall, "")
	row.CallID, row.Tool, row.Action = pending.id, pending.tool, call.action
	if path.IsAbs(call.dir) {
		row.Dir = Field(call.dir)
	}
	for _, name := range call.paths[:min(len(call.paths), maxPaths)] {
		pending.own = pending.own || marker.IsMemFile(name)
		if stored := Field(relative(name, row.Dir)); stored != "" && !slices.Contains(row.Paths, stored) {
			if row.Paths = append(row.Paths, stored); slices.Contains(call.removed, name) {
				row.Removed = append(row.Removed, stored)
			}
		}
	}
	if pending.own = pending.own || marker.IsMemTool(call.tool) || call.action == memory.ActionRun && isOwnCommand(call.text); pending.own {
		return pending
	}
	if row.Text = call.cut().apply(call.text); call.action == memory.ActionEdit || call.action == memory.ActionRead {
		row.Text = strings.TrimSpace(strings.Join(row.Paths, "\n") + "\n" + row.Text)
	}
	row.Text = cmp.Or(row.Text, row.Tool)
	b.add(row)
	return pending
}

// isOwnCommand reports whether a command line runs mem, or shows or writes one of its files.
func isOwnCommand(line string) bool {
	firstLine, _, _ := strings.Cut(line, "\n")
	return marker.RunsMem(line) || text.HasAnyPrefix(line, "cat ", "head ", "tail ", "sed ", "nl ") && slices.ContainsFunc(strings.Fields(firstLine), marker.IsMemFile)
}

// maxPaths bounds the files that one call is said to name.
const maxPaths = 200

func (call invocation) cut() cut {
	switch {
	case call.action == memory.ActionRun && text.ContainsAny(call.text, "git commit", "gh pr create"):
		return cutCommit
	case call.action == memory.ActionRun:
		return cutCommand
	case call.action == memory.ActionEdit:
		return cutEdit
	case call.action == memory.ActionTodo:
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
