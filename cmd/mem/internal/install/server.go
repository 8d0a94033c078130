package install

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mem-engine/mem/cmd/mem/internal/jsonedit"
	"github.com/mem-engine/mem/internal/lists"
)

// server is how a host starts an MCP server.
type server struct {
	Command string   `toml:"command"`
	Args    []string `toml:"args"`
	// EnvVars names the variables that it is handed.
	EnvVars []string `toml:"env_vars"`
}

func (p Program) server() server {
	return server{p.Command, p.args("mcp"), slices.Concat(p.Env, p.Keys)}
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

func (t Target) serverPath() jsonedit.Path {
	return jsonedit.Path{cmp.Or(t.Server.Key, "mcpServers"), "mem"}
}

// serverIn reads the server named "mem" in JSON settings. What is not there, or has another form, is left empty.
func (t Target) serverIn(doc *jsonedit.Document) server {
	path := t.serverPath()
	s := server{EnvVars: doc.Keys(path.Key("env"))}
	if words := []string(nil); t.Server.OneList && doc.Decode(path.Key("command"), &words) && len(words) > 0 {
		s.Command, s.Args = words[0], words[1:]
	} else {
		doc.Decode(path.Key("command"), &s.Command)
		doc.Decode(path.Key("args"), &s.Args)
	}
	return s
}

func (p *Plan) addServer(doc *jsonedit.Document) error {
	path, form := p.host.serverPath(), p.host.Server
	old, want := p.host.serverIn(doc), p.program.server()
	var err error
	set := func(differs bool, at jsonedit.Path, value any) {
		if differs && err == nil {
			err = doc.Set(at, value)
		}
	}
	isNew := !doc.Has(path)
	switch {
	case isNew:
		p.noteEmpty(doc, p.host.serversFile, path)
	case !p.program.serves(old):
		p.warnServerTaken()
		return nil
	default:
		want.Args = p.program.keepArgs(old)
	}
	set(isNew && form.Type != "", path.Key("type"), form.Type)
	if commandDiffers, argsDiffer := old.Command != want.Command, !slices.Equal(old.Args, want.Args); form.OneList {
		set(commandDiffers || argsDiffer, path.Key("command"), append([]string{want.Command}, want.Args...))
	} else {
		set(commandDiffers, path.Key("command"), want.Command)
		set(argsDiffer, path.Key("args"), want.Args)
	}
	set(isNew && form.Tools != nil, path.Key("tools"), form.Tools)
	set(isNew && form.Exposure != "", path.Key("exposure"), form.Exposure)
	for _, name := range lists.Without(p.program.Keys, old.EnvVars) {
		set(form.Variable != "", path.Key("env").Key(name), fmt.Sprintf(form.Variable, name))
	}
	return err
}

func (p *Plan) removeServer(doc *jsonedit.Document) error {
	if !p.program.serves(p.host.serverIn(doc)) {
		return nil
	}
	return p.prune(doc, p.host.serversFile, p.host.serverPath())
}
