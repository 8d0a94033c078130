package extractive

import (
	"path"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/redact"
	"github.com/mem-engine/mem/internal/shell"
	"github.com/mem-engine/mem/internal/text"
)

// place is where a command is typed: the folder that its session began in, and
// the way from there to the folder that the agent has since moved to.
type place struct {
	Root, Folder string `json:",omitempty"`
}

// placeOf returns the place of an agent that is in dir, in a session that began in root.
func placeOf(dir, root string) place {
	folder, inside := strings.CutPrefix(dir, root+"/")
	if !inside || host.InWorktree(folder) {
		return place{Root: dir}
	}
	return place{root, folder}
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
	case text.HasAnyPrefix(cd, "/", "~", "$"), hasDrive(cd):
		return cd
	case strings.HasSuffix("/"+p.Folder, "/"+path.Clean(cd)): // a host may note the folder only once the call has run
		return p.Folder
	}
	return path.Join(p.Folder, cd)
}

// within returns name relative to dir, and false if it lies outside.
func within(name, dir string) (string, bool) {
	if hasDrive(name) {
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

// hasDrive reports whether a path names a drive of Windows.
func hasDrive(name string) bool { return text.ContainsAny(name, `:\`, ":/") }

// isPortable reports whether a command would serve in any checkout: it names nothing outside the
// project, in a worktree or in an agent's own hidden folder, and no secret was cut out of it.
func isPortable(command shell.Command) bool {
	return !slices.ContainsFunc(append([]string{command.Dir}, command.Args...), func(arg string) bool {
		arg = shell.Unquote(arg)
		outside := text.HasAnyPrefix(arg, "/", "~") && !strings.HasPrefix(arg, "//") // which is a target of Bazel's
		hidden := strings.HasPrefix(arg, ".") && !strings.HasPrefix(arg, "./") && (host.InWorktree(arg) || text.ContainsAny(arg, ".git/", "/hooks/", "/skills/"))
		return outside || hidden || redact.Marked(arg) || strings.Contains(arg, "REDACTED")
	})
}

// atRoot returns the command as it would be typed at the project's root.
func atRoot(command shell.Command) string {
	if command.Dir == "" {
		return command.String()
	}
	return "cd " + command.Dir + " && " + command.String()
}
