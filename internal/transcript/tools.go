package transcript

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
)

// actionOf knows the usual names of tools, and asks the formats about any other.
func (fs Formats) actionOf(tool string) memory.Action {
	tool = strings.ToLower(tool)
	switch tool {
	case "bash", "shell", "powershell", "local_shell", "execute_command", "execute_bash", "run_command", "run_terminal_cmd":
		return memory.ActionRun
	case "edit", "write", "apply_patch", "patch", "write_file", "edit_file", "create", "create_file", "write_to_file", "replace_in_file", "delete_file":
		return memory.ActionEdit
	case "read", "read_file", "view", "open":
		return memory.ActionRead
	case "grep", "glob", "ls", "list", "find", "grep_search", "list_directory", "list_dir", "find_file", "search_dir", "search_file":
		return memory.ActionSearch
	case "todowrite":
		return memory.ActionTodo
	}
	for _, f := range fs {
		if action, ok := f.Tools[tool]; ok {
			return action
		}
	}
	return ""
}

// describe says what a call does. freeform is its input if that is not an object.
func (fs Formats) describe(tool string, input jsonscan.Value, freeform string) invocation {
	call := invocation{tool: tool, action: fs.actionOf(tool), text: freeform}
	if strings.HasPrefix(tool, "str_replace_") { // one tool for both, told apart by an argument
		if call.action = memory.ActionEdit; input.Get("command").Is("view") {
			call.action = memory.ActionRead
		}
	}
	switch call.action {
	case memory.ActionRun:
		call.text += CommandLine(input.First("command", "cmd"))
		call.dir = input.First("workdir", "dir_path", "cwd", "working_directory").Str()
		if text.HasAnyPrefix(call.text, "apply_patch ", "apply_patch<") {
			call.action = memory.ActionEdit
			call.paths, call.removed, call.text = readPatch(call.text)
		}
	case memory.ActionEdit:
		if call.paths = pathsOf(input); len(call.paths) > 0 {
			if call.text = newContent(input); strings.HasPrefix(strings.ToLower(tool), "delete") {
				call.removed = call.paths
			}
		} else {
			call.paths, call.removed, call.text = readPatch(freeform + input.First("patchText", "patch", "input").Str())
		}
	case memory.ActionRead:
		call.paths = pathsOf(input)
	case memory.ActionSearch:
		call.paths = pathsOf(input)
		call.text += input.First("pattern", "glob_pattern", "query", "search_term", "file_name", "path", "dir_path").Str()
	case memory.ActionTodo:
		call.text += todoList(input.First("todos", "plan"))
	}
	if call.text == "" && len(call.paths) == 0 && call.action != memory.ActionTodo {
		call.text = argumentList(input)
	}
	return call
}

// CommandLine returns a command given as a string or as a list of arguments.
func CommandLine(command jsonscan.Value) string {
	var words []string
	for word := range command.Items() {
		words = append(words, word.Str())
	}
	if len(words) == 3 && (words[1] == "-lc" || words[1] == "-c" || words[1] == "-Command") && !strings.HasPrefix(words[0], "python") {
		return words[2]
	}
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \t\n'\"\\$&|;<>()*?`") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return command.Str() + strings.Join(words, " ")
}

func pathsOf(input jsonscan.Value) []string {
	var paths []string
	named := input.First("file_path", "filePath", "path", "notebook_path", "absolute_path", "filename", "target_file", "paths")
	if name := named.Str(); name != "" {
		paths = append(paths, name)
	}
	for name := range named.Items() {
		paths = append(paths, name.Str())
	}
	return paths
}

// newContent returns the text that an edit puts into its file.
func newContent(input jsonscan.Value) string {
	parts := []string{input.First("new_string", "content", "contents", "newString", "newText", "new_str", "file_text", "new_source").Str()}
	for edit := range input.Get("edits").Items() {
		parts = append(parts, newContent(edit))
	}
	return strings.Join(parts, "\n")
}

// readPatch returns the files that an apply_patch text names, those of them that are gone after it, and the lines that it adds.
func readPatch(patch string) (paths, removed []string, added string) {
	var lines strings.Builder
	gone := map[string]bool{}
	for line := range strings.Lines(patch) {
		if rest, ok := strings.CutPrefix(line, "+"); ok {
			lines.WriteString(rest)
		} else if text.HasAnyPrefix(line, patchUpdate, patchAdd, patchDelete, patchMove) {
			if strings.HasPrefix(line, patchMove) && len(paths) > 0 {
				gone[paths[len(paths)-1]] = true
			}
			_, name, _ := strings.Cut(line, ": ")
			name = strings.TrimSpace(name)
			paths, gone[name] = append(paths, name), strings.HasPrefix(line, patchDelete)
		}
	}
	if len(paths) == 0 {
		return nil, nil, patch
	}
	return paths, lists.Filter(paths, func(name string) bool { return gone[name] }), lines.String()
}

// The lines of a patch that name a file. A move follows the update of the file that it moves.
const patchUpdate, patchAdd, patchDelete, patchMove = "*** Update File: ", "*** Add File: ", "*** Delete File: ", "*** Move to: "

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

// argumentList writes any other tool's input, an argument a line. It sorts them,
// so that a row does not depend on how its file was laid out.
func argumentList(input jsonscan.Value) string {
	var lines []string
	for name, value := range input.Members() {
		lines = append(lines, name.Str()+": "+Plain(value))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

// Plain returns a string's text, and any other value as JSON in one standard spelling.
func Plain(v jsonscan.Value) string {
	if kind := v.Kind(); kind == jsonscan.String || kind == jsonscan.Missing {
		return v.Str()
	}
	var value any
	if json.Unmarshal(v.Raw(), &value) != nil {
		return string(v.Raw())
	}
	return string(jsonscan.MustMarshal(value))
}
