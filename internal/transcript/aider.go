package transcript

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/mem-engine/mem/memory"
)

const aiderStart = "# aider chat started at "

// aider reads aider's Markdown history, which holds all of a project's sessions.
//
// Nothing in it is escaped, so the assistant's own headings and quotes look like
// the user's lines and the tool's. Only the latter two end in two spaces.
type aider struct {
	b *builder
	// marked says that those two spaces have survived in this file.
	marked bool
	at     time.Time

	speaker memory.Role // of the lines gathered
	lines   []string
	line    int    // of the first
	fence   string // what opened the code block that the assistant is in
}

// isAider recognises a history, which may start in the middle of a session.
func isAider(content, name string) bool {
	if strings.HasPrefix(content, aiderStart) || name == ".aider.chat.history.md" {
		return true
	}
	_, rest, found := strings.Cut(content, "\n"+aiderStart)
	return found && strings.Contains(rest, "\n> Aider v") && !strings.HasPrefix(content, "# ")
}

func readAider(content string, firstLine int, b *builder) {
	if filepath.Base(b.next.Source) == ".aider.chat.history.md" {
		b.setDir(filepath.Dir(b.next.Source))
	}
	a := aider{b: b, marked: strings.Contains(content, "  \n> ") || strings.Contains(content, "  \n\n#### ")}
	b.setSession("aider-" + shortDigest(strings.TrimSpace(content[:strings.IndexByte(content+"\n", '\n')]))[:8])
	number := firstLine
	for line := range strings.Lines(content) {
		if b.held > maxHeld {
			return
		}
		// A last line without its newline is still being written.
		if line, whole := strings.CutSuffix(line, "\n"); whole || !hasAnyPrefix(line, "#", ">") || strings.HasSuffix(line, "  ") {
			a.add(line, number)
		}
		number++
	}
	a.flush()
}

func (a *aider) add(line string, number int) {
	aiders := strings.HasSuffix(line, "  ") || !a.marked && a.fence == ""
	switch {
	case strings.HasPrefix(line, aiderStart):
		a.flush()
		a.startSession(strings.TrimSpace(line[len(aiderStart):]))
	case aiders && strings.HasPrefix(line+" ", "#### "):
		a.gather(memory.RoleUser, strings.TrimRight(strings.TrimPrefix(line[len("####"):], " "), " "), number)
	case strings.HasPrefix(line+" ", "> ") && (aiders || a.speaker == memory.RoleResult || a.speaker == memory.RoleUser):
		a.gather(memory.RoleResult, strings.TrimSpace(line[1:]), number)
	case a.speaker == memory.RoleResult && line != "":
		// The tool's text of several lines has its mark on the first alone.
	case a.speaker != memory.RoleAssistant && line == "":
		a.flush()
	default:
		a.gather(memory.RoleAssistant, line, number)
		a.fence = fenceAfter(a.fence, line)
	}
}

// startSession reads the only time that aider records. It has no zone, and is
// taken as UTC so that rows are the same on every machine.
func (a *aider) startSession(when string) {
	at, err := time.Parse(time.DateTime, when)
	if err != nil {
		return
	}
	a.at, a.b.origin = plausible(at), ""
	a.b.setSession("aider-" + at.Format("20060102-150405"))
}

func (a *aider) gather(speaker memory.Role, line string, number int) {
	if speaker != a.speaker {
		a.flush()
		a.speaker, a.line = speaker, number
	}
	if speaker == memory.RoleResult {
		a.notice(line, number)
		return
	}
	a.lines = append(a.lines, line)
}

func (a *aider) flush() {
	b, said, speaker := a.b, strings.TrimSpace(strings.Join(a.lines, "\n")), a.speaker
	a.speaker, a.lines, a.fence = "", a.lines[:0], ""
	if said == "" || said == "<blank>" {
		return
	}
	b.begin("", a.at, a.line)
	name, arguments, isCommand := slashCommand(said)
	switch {
	case speaker == memory.RoleAssistant:
		b.assistant(said)
	case strings.HasPrefix(said, "!"):
		b.shellCall(b.origin, said[1:])
	case !isCommand:
		b.prompt(said)
	case name == "/run", name == "/test":
		b.shellCall(b.origin, arguments)
	case name == "/git":
		b.shellCall(b.origin, "git "+arguments)
	case name == "/ask", name == "/code", name == "/architect", name == "/context":
		b.whole.text(roleUser, arguments)
		b.command(name, arguments)
	}
}

// notice adds what a line of aider's own says that it did. The rest are its
// banner, its questions and its bills.
func (a *aider) notice(line string, number int) {
	b := a.b
	if path, ok := strings.CutPrefix(line, "Applied edit to "); ok {
		b.begin("", a.at, number)
		b.whole.plainCall(b.origin, "edit", "path", path)
		b.addCall(b.origin, invocation{tool: "edit", action: memory.ActionEdit, paths: []string{path}})
		b.result(b.origin, line, false)
	} else if command, ok := strings.CutPrefix(line, "Running "); ok {
		b.begin("", a.at, number)
		b.shellCall(b.origin, command)
	} else if commit, ok := strings.CutPrefix(line, "Commit "); ok {
		if hash, message, _ := strings.Cut(commit, " "); len(hash) >= 7 && strings.Trim(hash, "0123456789abcdef") == "" {
			b.begin("", a.at, number)
			b.whole.text(roleAssistant, line)
			b.add(b.row(memory.RoleCommit, prose(message)))
		}
	}
}
