package host

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/internal/transcript"
	"github.com/mem-engine/mem/memory"
)

// vocabulary is the words that the hosts have for their tools. They borrow from each other, so it is one for all.
var vocabulary = transcript.Vocabulary{Describe: describe, Outcome: outcome, Reminder: "system-reminder", Compactions: []string{"compact", "compress"}}

// What the tools do, by their names in lower case.
var (
	runs = text.Set(`bash shell powershell local_shell shell_command exec_command container.exec execute_command execute_bash
		run_command run_shell_command run_terminal_cmd`)
	edits = text.Set(`edit multiedit edit_file notebookedit editnotebook write write_file write_to_file create create_file
		replace replace_in_file str_replace strreplace patch apply_patch applypatch apply_diff`)
	deletes  = text.Set(`delete delete_file`)
	reads    = text.Set(`read read_file readfile read_many_files notebookread view view_image open`)
	searches = text.Set(`grep grep_search grep_files rg glob ls list list_dir list_directory list_files find find_file
		search_dir search_file search_files search_file_content semanticsearch codebase_search`)
	setsTodos = text.Set(`todowrite write_todos update_plan`)
)

func actionOf(tool string, input jsonscan.Value) memory.Action {
	editor := strings.HasPrefix(tool, "str_replace_") // it also reads, which an argument tells
	switch tool = strings.ToLower(tool); {
	case runs(tool):
		return memory.ActionRun
	case reads(tool), editor && input.Get("command").Is("view"):
		return memory.ActionRead
	case edits(tool), deletes(tool), editor:
		return memory.ActionEdit
	case searches(tool):
		return memory.ActionSearch
	case setsTodos(tool):
		return memory.ActionTodo
	}
	return ""
}

// IsMemTool reports whether a host's name for a tool is that of one of mem's MCP tools.
func IsMemTool(name string) bool {
	// Some hosts join server and tool with one underscore or hyphen, which other
	// tools' names have too.
	return text.HasAnyPrefix(name, "mcp__mem__", "mcp_mem_", "mem__", "mem.", "mem/", "mem:") ||
		text.HasAnyPrefix(name, "mem_", "mem-") && slices.Contains([]string{"show", "search", "why", "ask", "resume", "note"}, name[len("mem_"):])
}

func describe(tool string, input jsonscan.Value, freeform string) transcript.Invocation {
	call := transcript.Invocation{Tool: tool, Action: actionOf(tool, input), Text: freeform, Own: IsMemTool(tool)}
	switch call.Action {
	case memory.ActionRun:
		call.Text += commandLine(input.First("command", "cmd"))
		call.Dir = input.First("workdir", "dir_path", "cwd", "working_directory").Str()
		if text.HasAnyPrefix(call.Text, "apply_patch ", "apply_patch<") {
			call.Action = memory.ActionEdit
			call.Paths, call.Removed, call.Text = readPatch(call.Text)
		}
	case memory.ActionEdit:
		if call.Paths = pathsOf(input); len(call.Paths) == 0 {
			call.Paths, call.Removed, call.Text = readPatch(freeform + input.First("patchText", "patch", "input").Str())
		} else if call.Text = newContent(input); deletes(strings.ToLower(tool)) {
			call.Removed = call.Paths
		}
	case memory.ActionRead:
		call.Paths = pathsOf(input)
	case memory.ActionSearch:
		call.Paths = pathsOf(input)
		call.Text += input.First("pattern", "glob_pattern", "query", "search_term", "file_name", "path", "dir_path").Str()
	case memory.ActionTodo:
		call.Text += todoList(input.First("todos", "plan"))
	}
	if call.Text == "" && len(call.Paths) == 0 && call.Action != memory.ActionTodo {
		call.Text = argumentList(input)
	}
	switch tool {
	case "Task", "Agent", "task":
		call.Delegates = true
	case "ExitPlanMode", "exit_plan_mode":
		call.Approval = proposedPlan(input.Get("plan").Str()).approval
	case "AskUserQuestion", "request_user_input", "question", "ask_user":
		call.Answers = questionsIn(input).answers
	}
	return call
}

// commandLine returns a command given as a string or as a list of arguments.
func commandLine(command jsonscan.Value) string {
	words := stringsIn(command)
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
	named := input.First("file_path", "filePath", "path", "notebook_path", "absolute_path", "filename", "target_file", "paths")
	if name := named.Str(); name != "" {
		return []string{name}
	}
	return stringsIn(named)
}

func stringsIn(list jsonscan.Value) []string {
	return lists.Map(slices.Collect(list.Items()), jsonscan.Value.Str)
}

// newContent returns the text that an edit puts into its file.
func newContent(input jsonscan.Value) string {
	parts := []string{input.First("new_string", "content", "contents", "newString", "newText", "new_str", "file_text", "new_source").Str()}
	for edit := range input.Get("edits").Items() {
		parts = append(parts, newContent(edit))
	}
	return strings.Join(parts, "\n")
}

// The lines of a patch that name a file. A move follows the update of the file that it moves.
const patchUpdate, patchAdd, patchDelete, patchMove = "*** Update File: ", "*** Add File: ", "*** Delete File: ", "*** Move to: "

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

// argumentList writes any other tool's input, an argument a line. It sorts them,
// so that a row does not depend on how its file was laid out.
func argumentList(input jsonscan.Value) string {
	var lines []string
	for name, value := range input.Members() {
		lines = append(lines, name.Str()+": "+transcript.Plain(value))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

// argument returns the first line of an argument, from the row that [argumentList] wrote.
func argument(call *memory.Row, name string) string {
	for line := range strings.Lines(call.Text) {
		if value, ok := strings.CutPrefix(line, name+": "); ok {
			return text.Line(value)
		}
	}
	return ""
}
