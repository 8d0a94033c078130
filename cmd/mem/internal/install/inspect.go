package install

import (
	"os/exec"

	"github.com/mem-engine/mem/cmd/mem/internal/jsonedit"
	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/shell"
	"github.com/mem-engine/mem/internal/userfile"
)

// Installation is mem's place in one host's settings.
type Installation struct {
	Host, File string
	// Program is what the hooks start, and Found says that it is still there.
	Program string
	Found   bool
	// Untrusted says that the host skips a hook of mem's, which the user has not approved.
	Untrusted bool

	target Target
	flags  []string
}

// Inspect returns the installations in the user's settings, and in those of the checkout at repo.
func Inspect(user host.User, repo string) []Installation {
	all := []Installation{}
	for _, name := range Names() {
		for _, scope := range []string{"", repo} {
			target, _ := Find(name, user, scope) // The names are known.
			in := target.inspect(user)
			// A repository at the home folder has the user's own files.
			if in.Program != "" && (len(all) == 0 || all[len(all)-1].File != in.File) {
				_, err := exec.LookPath(in.Program)
				in.Found = err == nil
				all = append(all, in)
			}
		}
	}
	return all
}

func (t Target) inspect(user host.User) Installation {
	in := Installation{Host: t.Name, File: t.hooksFile, target: t}
	data, _ := userfile.Read(t.hooksFile) // The host cannot read it either.
	if t.Plugin != "" {
		if words := host.PluginCommand(data); len(words) > 0 {
			in.Program, in.flags = words[0], words[1:]
		}
		return in
	}
	doc, err := jsonedit.Parse(data, t.Comments)
	if err != nil {
		return in
	}
	for _, hook := range t.Hooks.Events {
		for _, c := range t.commands(doc, hook.Event) {
			if !(Program{Command: "mem"}).wroteHook(c.line) {
				continue
			}
			if words := shellWords(c.line); hook.Argument == host.SessionStart {
				in.Program, in.flags = words[0], words[3:] // after "mem hook session-start"
			}
			in.Untrusted = in.Untrusted || t.Trusts != nil && !t.Trusts(user, t.installedHook(doc, hook.Event, c))
		}
	}
	return in
}

// installedHook describes a handler that is in a group.
func (t Target) installedHook(doc *jsonedit.Document, event string, c command) host.InstalledHook {
	group, place := c.path[:len(c.path)-2], c.path[len(c.path)-1]
	hook := host.InstalledHook{Hook: host.Hook{Event: event}, File: t.hooksFile, Command: c.line, Group: group[len(group)-1], Place: place}
	doc.Decode(group.Key("matcher"), &hook.Matcher)
	doc.Decode(c.path.Key("timeout"), &hook.Timeout)
	return hook
}

// Outdated reports whether a new install would add something that the program needs,
// such as a later release's hook or the variable that has a model's key.
func (in Installation) Outdated(home string, needs Program) bool {
	// It is no fault that this shell finds mem in another way.
	needs.Command, needs.Flags = in.Program, in.flags
	plan, err := Add(home, in.target, needs)
	return err == nil && len(plan.Changes) > 0
}

// Command returns the command that made the installation.
func (in Installation) Command() string {
	args := []string{"install", in.Host}
	if in.target.shared {
		args = append(args, "--repo")
	}
	return Program{Command: "mem", Flags: in.flags}.line(args...)
}

// shellWords undoes [Program.line].
func shellWords(line string) []string {
	return lists.Map(shell.Parse(line)[0].Args, shell.Unquote)
}
