package extractive

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/ledger"
	"github.com/mem-engine/mem/internal/shell"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
)

// place is where a command is typed: the folder that its session began in, and
// the way from there to the folder that the agent has since moved to.
type place struct {
	Root, Folder string `json:",omitempty"`
}

// roots holds the folder that each session began in.
type roots = threads[string]

// placeOf returns where a row was written. It must see each row, so as to see a session's first.
func placeOf(row *memory.Row, began *roots) place {
	root := began.of(row)
	if *root == "" {
		*root = strings.Clone(row.Dir)
	}
	folder, inside := strings.CutPrefix(row.Dir, *root+"/")
	if !inside || strings.Contains(folder, "worktrees/") {
		return place{Root: row.Dir}
	}
	return place{*root, folder}
}

// work returns the commands of a line that build, check or run the project,
// with Dir made relative to the project and left out when it is the project's own.
func (p place) work(line string) []shell.Command {
	var out []shell.Command
	for _, command := range shell.Parse(line) {
		folder, inside := within(p.after(command.Dir), p.Root)
		if inside && command.IsWork() {
			command.Dir = folder
			for i, arg := range command.Args {
				if rest, ok := strings.CutPrefix(arg, path.Join(p.Root, folder)+"/"); ok && p.Root != "" && rest != "" && (i > 0 || strings.Contains(rest, "/")) {
					command.Args[i] = rest
				}
			}
			out = append(out, command)
		}
	}
	return out
}

// after returns the folder that a cd leads to.
func (p place) after(cd string) string {
	switch {
	case text.HasAnyPrefix(cd, "/", "~", "$"), strings.Contains(cd, `:\`):
		return cd
	case strings.HasSuffix("/"+p.Folder, "/"+path.Clean(cd)): // a host may note the folder only once the call has run
		return p.Folder
	}
	return path.Join(p.Folder, cd)
}

// within returns name relative to dir, and false if it lies outside.
func within(name, dir string) (string, bool) {
	if strings.Contains(name, `:\`) { // from Windows
		name, dir = "/"+strings.ReplaceAll(name, `\`, "/"), "/"+strings.ReplaceAll(dir, `\`, "/")
	}
	name = path.Clean(name)
	if name == "." || name == dir {
		return "", true
	}
	if rest, ok := strings.CutPrefix(name, dir+"/"); ok && dir != "" {
		return rest, true
	}
	if path.IsAbs(name) && strings.HasPrefix(dir, name+"/") {
		return "", true // back up to the root, from a folder of the project
	}
	return name, !strings.ContainsAny(name[:1], "/~$") && !strings.HasPrefix(name, "..")
}

// isPortable reports whether a command would serve in any checkout: it names nothing outside the
// project, in a worktree or in an agent's own hidden folder, and no secret was cut out of it.
func isPortable(command shell.Command) bool {
	return !slices.ContainsFunc(append([]string{command.Dir}, command.Args...), func(arg string) bool {
		arg = shell.Unquote(arg)
		outside := text.HasAnyPrefix(arg, "/", "~") && !strings.HasPrefix(arg, "//") // which is a target of Bazel's
		hidden := strings.HasPrefix(arg, ".") && !strings.HasPrefix(arg, "./") && text.ContainsAny(arg, ".git/", "worktrees/", "/hooks/", "/skills/")
		return outside || hidden || text.ContainsAny(arg, "REDACTED", "[redacted:")
	})
}

// atRoot returns the command as it would be typed at the project's root.
func atRoot(command shell.Command) string {
	if command.Dir == "" {
		return command.String()
	}
	return "cd " + command.Dir + " && " + command.String()
}

const (
	// movedSessions is how many sessions must run a program only in subfolders for its commands at the root to be doubted.
	movedSessions = 3
	keptMoves     = 32
)

// moves holds the runs of programs in subfolders, the latest last, with one for each session and
// program. A run at the root clears those before it.
type moves []move

type move struct {
	Program string
	Session ledger.SessionID
	Time    time.Time `json:",omitzero"`
}

// note records one run.
func (m *moves) note(run *usage) {
	now := move{run.program(), run.Recent[0], run.Last}
	*m = slices.DeleteFunc(*m, func(old move) bool {
		return old.Program == now.Program && !old.Time.After(now.Time) && (run.Folder == "" || old.Session == now.Session)
	})
	if run.Folder != "" {
		*m = lastOf(append(*m, now), keptMoves)
	}
}

// left reports whether a command is one for the root, and its program has since been run only elsewhere.
func (m moves) left(u *usage) bool {
	since := 0
	for _, moved := range m {
		since += btoi(u.Folder == "" && moved.Program == u.program() && moved.Time.After(u.Last))
	}
	return since >= movedSessions
}
