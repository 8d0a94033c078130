package shell

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/text"
)

// CommitMessage returns the message of a git commit command, or "".
func (c Command) CommitMessage() string {
	if c.Program() != "git" || !slices.Contains(c.Args[:min(len(c.Args), 6)], "commit") {
		return ""
	}
	var parts []string
	for i, arg := range c.Args {
		if message, ok := strings.CutPrefix(arg, "--message="); ok {
			parts = append(parts, Unquote(message))
		} else if (arg == "-m" || arg == "-am" || arg == "--message") && i+1 < len(c.Args) {
			message := Unquote(c.Args[i+1])
			if at := strings.Index(message, "<<"); at >= 0 && strings.HasPrefix(message, "$(") {
				message, _ = hereDocument(message[at:])
			}
			parts = append(parts, message)
		}
	}
	if len(parts) == 0 {
		return strings.TrimSpace(c.Input)
	}
	return strings.TrimSpace(strings.Join(parts, "\n\n"))
}

// Commit is a commit that git says it has made. Its hash is shortened.
type Commit struct{ Hash, Subject string }

var committed = text.Pattern(`(?m)^\[[^\]\n]+ ([0-9a-f]{7,64})\] (.*)`)

// Commits returns the commits that an output reports.
func Commits(output string) []Commit {
	return lists.Map(committed().FindAllStringSubmatch(output, -1), func(m []string) Commit { return Commit{m[1], m[2]} })
}

// SwitchedTo returns the branch that an output says was checked out.
func SwitchedTo(output string) (branch string, ok bool) {
	_, rest, _ := strings.Cut(output, "Switched to ")
	_, rest, _ = strings.Cut(rest, "'")
	branch, _, ok = strings.Cut(rest, "'")
	return branch, ok
}
