package install

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Program says how a host is to start mem.
type Program struct {
	// Command is "mem", or an absolute path.
	Command string
	// Flags are the --project and --config to pass on, each with its value.
	Flags []string
	// Env names the variables that mem needs from the user's environment, for a
	// host that hides it from MCP servers.
	Env []string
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
	for _, name := range []string{"MEM_HOME", "MEM_CONFIG", "XDG_DATA_HOME", "XDG_CONFIG_HOME"} {
		if os.Getenv(name) != "" {
			program.Env = append(program.Env, name)
		}
	}
	return program, nil
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

func (p Program) args(args ...string) []string { return append(args, p.Flags...) }

// hookLine returns the shell command for a hook.
func (p Program) hookLine(argument string) string {
	words := append([]string{p.Command}, p.args("hook", argument)...)
	for i, word := range words {
		if !plainWord().MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// shellWord matches a word as hookLine writes one.
const shellWord = `(?:[\w/.+@:,-]+|'[^']*'(?:\\''[^']*')*)`

var (
	plainWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w/.+@:,-]+$`) })
	hookLine  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(` + shellWord + `) hook [a-z-]+(?: --(?:project|config) ` + shellWord + `)*$`)
	})
	hookCall = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^|[\s/"';&|])mem["']? hook [a-z]`) })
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

// server is an MCP server in a host's settings.
type server struct {
	Type    string   `json:"type,omitempty" toml:"-"`
	Command string   `json:"command" toml:"command"`
	Args    []string `json:"args" toml:"args"`
	EnvVars []string `json:"-" toml:"env_vars,omitempty"`
}

func (p Program) server(kind string) server {
	return server{Type: kind, Command: p.Command, Args: p.args("mcp"), EnvVars: p.Env}
}

// serves reports whether the server is mem's.
func (p Program) serves(s server) bool { return p.named(s.Command) && slices.Contains(s.Args, "mcp") }

// keepArgs returns the arguments for a server that is already there: the
// user's own stay, unless they must name another project or settings file.
func (p Program) keepArgs(old server) []string {
	if len(p.Flags) == 0 && !slices.Contains(old.Args, "--project") && !slices.Contains(old.Args, "--config") {
		return old.Args
	}
	return p.args("mcp")
}
