package install

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/mem-engine/mem/cmd/mem/internal/config"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/text"
)

// tomlSettings is what an install needs to know of settings in TOML, a form that only Codex has.
type tomlSettings struct {
	Servers struct {
		Mem *server `toml:"mem"`
	} `toml:"mcp_servers"`
	Features struct {
		Hooks *bool `toml:"hooks"`
	} `toml:"features"`
}

const serverTable = "mcp_servers.mem"

func parseTOML(data []byte) (tomlSettings, error) {
	var settings tomlSettings
	err := toml.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &settings)
	if decode, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := decode.Position()
		return settings, fmt.Errorf("cannot parse it: line %d: %w", line, err)
	} else if err != nil {
		return settings, fmt.Errorf("cannot parse it: %w", err)
	}
	return settings, nil
}

func (p *Plan) addServerTable(data []byte) ([]byte, error) {
	settings, err := parseTOML(data)
	if err != nil {
		return nil, err
	}
	if on := settings.Features.Hooks; on != nil && !*on {
		p.warn("%s sets features.hooks = false, so mem's hooks will not run", p.host.serversFile)
	}
	want := p.program.server()
	switch old := settings.Servers.Mem; {
	case old == nil:
		data = appendTable(data, want)
	case !p.program.serves(*old):
		p.warnServerTaken()
		return data, nil
	default:
		command := config.Line("command", want.Command)
		if old.Command != want.Command {
			data = replaceLine(data, "command", command)
		}
		if want.Args = p.program.keepArgs(*old); !slices.Equal(want.Args, old.Args) {
			data = replaceLine(data, "args", config.Line("args", want.Args))
		}
		if missing := lists.Without(want.EnvVars, old.EnvVars); len(missing) > 0 {
			line := config.Line("env_vars", append(old.EnvVars, missing...))
			if old.EnvVars == nil {
				// The line that is sure to be there makes way for both.
				data = replaceLine(data, "command", command+text.Newline(data)+line)
			} else {
				data = replaceLine(data, "env_vars", line)
			}
		}
	}
	if settings, err := parseTOML(data); err != nil || settings.Servers.Mem == nil || settings.Servers.Mem.Command != want.Command {
		return nil, errors.New("its MCP servers are written inline; give each a [mcp_servers.NAME] table")
	}
	return data, nil
}

func (p *Plan) removeServerTable(data []byte) ([]byte, error) {
	settings, err := parseTOML(data)
	if err != nil || settings.Servers.Mem == nil || !p.program.serves(*settings.Servers.Mem) {
		return data, err
	}
	newline, endsLine := text.Newline(data), bytes.HasSuffix(data, []byte("\n"))
	for _, s := range slices.Backward(expressions(data)) {
		if !strings.HasPrefix(s.key+".", serverTable+".") {
			continue
		}
		before := data[:s.start]
		if s.header && bytes.HasSuffix(before, []byte(newline+newline)) {
			before = before[:len(before)-len(newline)]
		}
		data = slices.Concat(before, data[min(s.end, len(data)):])
	}
	if !endsLine {
		data = bytes.TrimSuffix(data, []byte(newline))
	}
	if settings, err := parseTOML(data); err != nil || settings.Servers.Mem != nil {
		return nil, errors.New("its MCP servers are written inline; remove mem from mcp_servers by hand")
	}
	return data, nil
}

func appendTable(data []byte, s server) []byte {
	table := fmt.Sprintf("[%s]\n%s\n%s\n", serverTable, config.Line("command", s.Command), config.Line("args", s.Args))
	if len(s.EnvVars) > 0 {
		table += config.Line("env_vars", s.EnvVars) + "\n"
	}
	if bytes.HasSuffix(data, []byte("\n")) {
		table = "\n" + table
	} else if len(data) > 0 {
		table = "\n\n" + strings.TrimSuffix(table, "\n")
	}
	return slices.Concat(data, []byte(strings.ReplaceAll(table, "\n", text.Newline(data))))
}

func replaceLine(data []byte, key, line string) []byte {
	for _, s := range expressions(data) {
		if s.key == serverTable+"."+key && s.table == serverTable {
			return slices.Concat(data[:s.start], []byte(line+text.Newline(data)), data[s.end:])
		}
	}
	return data
}

// expression is a table's header or a key with its value, and the whole lines that it is on.
type expression struct {
	table, key string // key is the full dotted key
	header     bool
	start, end int
}

// expressions splits a document that is known to parse.
func expressions(data []byte) []expression {
	var parser unstable.Parser
	body := bytes.TrimPrefix(data, []byte("\uFEFF"))
	parser.Reset(body)
	var all []expression
	var table []string
	for parser.NextExpression() {
		node := parser.Expression()
		header := node.Kind != unstable.KeyValue
		var key []string
		place := node.Raw
		for parts := node.Key(); parts.Next(); {
			key = append(key, strings.ReplaceAll(string(parts.Node().Data), ".", `\.`))
			if header {
				place = parts.Node().Raw
			}
		}
		if header {
			table, key = key, nil
		}
		start, end := int(place.Offset), int(place.Offset+place.Length)
		start = bytes.LastIndexByte(body[:start], '\n') + 1
		if rest := bytes.IndexByte(body[end:], '\n'); rest >= 0 {
			end += rest + 1
		} else {
			end = len(body)
		}
		bom := len(data) - len(body)
		all = append(all, expression{strings.Join(table, "."), strings.Join(slices.Concat(table, key), "."), header, bom + start, bom + end})
	}
	return all
}
