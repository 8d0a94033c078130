package install

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/mem-engine/mem/cmd/mem/internal/config"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/shell"
	"github.com/mem-engine/mem/internal/text"
)

// Program says how a host is to start mem.
type Program struct {
	// Command is "mem", or an absolute path.
	Command string
	// Flags are the --project and --config to pass on, each with its value.
	Flags []string
	// Env and Keys name the variables that mem needs from the user's environment: those
	// that move its folders, and those with API keys. Some hosts hide either from MCP servers.
	Env, Keys []string
	// Hooks says which of the optional hooks are wanted.
	Hooks config.Hooks
}

// Self returns the running program. It is plain "mem" where PATH leads to it,
// which stays right through an upgrade.
func Self(flags []string) (Program, error) {
	path, err := os.Executable()
	if err != nil {
		return Program{}, fmt.Errorf("find mem's own path: %w", err)
	}
	program := Program{Command: path, Flags: flags}
	if onPath, err := exec.LookPath("mem"); err == nil && sameFile(onPath, path) {
		program.Command = "mem"
	}
	program.Env = lists.Filter([]string{"MEM_HOME", "MEM_CONFIG", "XDG_DATA_HOME", "XDG_CONFIG_HOME"},
		func(name string) bool { return os.Getenv(name) != "" })
	return program, nil
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

func (p Program) args(args ...string) []string { return append(args, p.Flags...) }

// Spelling returns how a shell runs the same mem, with the same flags, or "" if that is plain "mem".
func (p Program) Spelling() string {
	if p.Command == "mem" && len(p.Flags) == 0 {
		return ""
	}
	return p.line()
}

func (p Program) line(args ...string) string {
	return shell.Join(append([]string{p.Command}, p.args(args...)...)...)
}

// shellWord matches a word as [Program.line] writes one.
const shellWord = `(?:[\w/.+@:,-]+|'[^']*'(?:\\''[^']*')*)`

var (
	hookLine = text.Pattern(`^(` + shellWord + `) hook [a-z-]+(?: --(?:project|config) ` + shellWord + `)*$`)
	hookCall = text.Pattern(`(?:^|[\s/"';&|])mem["']? hook [a-z]`)
)

// named reports whether command is mem, wherever it was installed from.
func (p Program) named(command string) bool {
	return filepath.Base(command) == "mem" || filepath.Base(command) == filepath.Base(p.Command)
}

// wroteHook reports whether a shell command is one that an install writes.
func (p Program) wroteHook(line string) bool {
	match := hookLine().FindStringSubmatch(line)
	return match != nil && p.named(strings.Trim(match[1], "'"))
}

// With returns the program with what the user's settings need of an install.
func (p Program) With(settings config.Config) Program {
	p.Hooks = settings.Hooks
	keys := []string{cmp.Or(settings.Model, new(config.Model)).APIKeyEnv, settings.Search.APIKeyEnv}
	p.Keys = lists.AppendNew(p.Keys, lists.Without(keys, []string{""})...)
	return p
}
