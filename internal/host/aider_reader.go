package host

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/internal/transcript"
	"github.com/mem-engine/mem/memory"
)

const aiderHistory, aiderStart = ".aider.chat.history.md", "# aider chat started at "

// aiderReader reads aider's Markdown history, which holds all of a project's sessions.
//
// Nothing in it is escaped, so the assistant's own headings and quotes look like
// the user's lines and the tool's. Only the latter two end in two spaces,
// unless an editor or a formatter has trimmed them, which it may have in part of the file.
type aiderReader struct {
	b *transcript.Builder
	// marked says that the tool's or the user's latest line still has them.
	marked bool
	// answering is set from a prompt until the tool says that the turn is over.
	answering bool
	at        time.Time
	// turn is the message that the latest prompt began, and turnOf has the turn that made each commit.
	turn   int
	turnOf map[string][2]int

	speaker memory.Role // of the lines gathered
	lines   []string
	line    int    // of the first
	fence   string // what opened the code block that the assistant is in
}

// isAider recognises a history, which may start in the middle of a session.
func isAider(content, name string) bool {
	if strings.HasPrefix(content, aiderStart) || name == aiderHistory {
		return true
	}
	_, rest, found := strings.Cut(content, "\n"+aiderStart)
	return found && strings.Contains(rest, "\n> Aider v") && !strings.HasPrefix(content, "# ")
}

func readAider(content string, firstLine int, b *transcript.Builder) {
	if filepath.Base(b.Next.Source) == aiderHistory {
		b.SetDir(filepath.Dir(b.Next.Source))
	}
	a := aiderReader{b: b, answering: true, turnOf: map[string][2]int{}, marked: strings.Contains(content, "  \n> ") || strings.Contains(content, "  \n\n#### ")}
	b.SetSession("aider-" + transcript.ShortDigest(strings.TrimSpace(content[:strings.IndexByte(content+"\n", '\n')]))[:8])
	number := firstLine
	for line := range strings.Lines(content) {
		if b.Done() {
			return
		}
		// A last line without its newline is still being written.
		if line, whole := strings.CutSuffix(line, "\n"); whole || !text.HasAnyPrefix(line, "#", ">") || strings.HasSuffix(line, "  ") {
			a.add(line, number)
		}
		number++
	}
	a.flush()
}

func (a *aiderReader) add(line string, number int) {
	marked := strings.HasSuffix(line, "  ")
	endsTurn := text.HasAnyPrefix(line, "> Tokens: ", "> Applied edit to ", "> Commit ")
	aiders := marked || a.fence == "" && (!a.marked || !a.answering && a.speaker != memory.RoleAssistant || endsTurn)
	switch {
	case strings.HasPrefix(line, aiderStart):
		a.flush()
		a.startSession(strings.TrimSpace(line[len(aiderStart):]))
		a.answering = false
	case aiders && strings.HasPrefix(line+" ", "#### "):
		a.marked, a.answering = marked, true
		a.gather(memory.RoleUser, strings.TrimRight(strings.TrimPrefix(line[len("####"):], " "), " "), number)
	case strings.HasPrefix(line+" ", "> ") && (aiders || a.speaker == memory.RoleResult || a.speaker == memory.RoleUser):
		a.marked, a.answering = a.marked && !endsTurn || marked, a.answering && !endsTurn
		a.gather(memory.RoleResult, strings.TrimSpace(line[1:]), number)
	case a.speaker == memory.RoleResult && line != "":
		// The tool's text of several lines has its mark on the first alone.
	case a.speaker != memory.RoleAssistant && line == "":
		a.flush()
	default:
		a.gather(memory.RoleAssistant, line, number)
		a.fence = transcript.FenceAfter(a.fence, line)
	}
}

// startSession reads the only time that aider records. It has no zone, and is
// taken as UTC so that rows are the same on every machine.
func (a *aiderReader) startSession(when string) {
	at, err := time.Parse(time.DateTime, when)
	if err != nil {
		return
	}
	a.at, a.b.Origin = transcript.Plausible(at), ""
	a.b.SetSession("aider-" + at.Format("20060102-150405"))
}

func (a *aiderReader) gather(speaker memory.Role, line string, number int) {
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

func (a *aiderReader) flush() {
	b, said, speaker := a.b, strings.TrimSpace(strings.Join(a.lines, "\n")), a.speaker
	a.speaker, a.lines, a.fence = "", a.lines[:0], ""
	if said == "" || said == "<blank>" {
		return
	}
	if number := b.Begin("", a.at, a.line); speaker == memory.RoleUser {
		a.turn = number
	}
	name, arguments, isCommand := transcript.SlashCommand(said)
	switch {
	case speaker == memory.RoleAssistant:
		b.Assistant(said)
	case strings.HasPrefix(said, "!"):
		b.ShellCall(b.Origin, said[1:])
	case !isCommand:
		b.Prompt(said)
	case name == "/run", name == "/test":
		b.ShellCall(b.Origin, arguments)
	case name == "/git":
		b.ShellCall(b.Origin, "git "+arguments)
	case name == "/ask", name == "/code", name == "/architect", name == "/context":
		b.Whole.Text(memory.RoleUser, arguments)
		b.Command(name, arguments)
	}
}

// notice adds what a line of aider's own says that it did. The rest are its
// banner, its questions and its bills.
func (a *aiderReader) notice(line string, number int) {
	b := a.b
	if path, ok := strings.CutPrefix(line, "Applied edit to "); ok {
		b.Begin("", a.at, number)
		b.EditCall(b.Origin, path)
		b.Result(b.Origin, line, false)
	} else if command, ok := strings.CutPrefix(line, "Running "); ok {
		b.Begin("", a.at, number)
		b.ShellCall(b.Origin, command)
	} else if commit, ok := strings.CutPrefix(line, "Commit "); ok {
		if hash, message, _ := strings.Cut(commit, " "); len(hash) >= 7 && strings.Trim(hash, "0123456789abcdef") == "" {
			b.Begin("", a.at, number)
			b.Whole.Text(memory.RoleAssistant, line)
			b.Commit(message)
			a.turnOf[hash] = [2]int{a.turn, b.Messages()}
		}
	} else if commit, ok := strings.CutPrefix(line, "Removed: "); ok { // by /undo
		hash, _, _ := strings.Cut(commit, " ")
		b.Void(a.turnOf[hash][0], a.turnOf[hash][1])
	}
}
