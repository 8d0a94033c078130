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

// codexConfig is what an install needs to know of Codex's config.toml.
type codexConfig struct {
	Servers struct {
		Mem *server `toml:"mem"`
	} `toml:"mcp_servers"`
	Features struct {
		Hooks *bool `toml:"hooks"`
	} `toml:"features"`
}

const serverTable = "mcp_servers.mem"

func parseCodex(data []byte) (codexConfig, error) {
	var codex codexConfig
	err := toml.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &codex)
	if decode, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := decode.Position()
		return codex, fmt.Errorf("cannot parse it: line %d: %w", line, err)
	} else if err != nil {
		return codex, fmt.Errorf("cannot parse it: %w", err)
	}
	return codex, nil
}

func (p *Plan) addServerTable(data []byte) ([]byte, error) {
	codex, err := parseCodex(data)
	if err != nil {
		return nil, err
	}
	if on := codex.Features.Hooks; on != nil && !*on {
		p.warn("%s sets features.hooks = false, so mem's hooks will not run", p.host.serversFile)
	}
	want := p.program.server()
	switch old := codex.Servers.Mem; {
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
	if codex, err := parseCodex(data); err != nil || codex.Servers.Mem == nil || codex.Servers.Mem.Command != want.Command {
		return nil, errors.New("its MCP servers are written inline; give each a [mcp_servers.NAME] table")
	}
	return data, nil
}

func (p *Plan) removeServerTable(data []byte) ([]byte, error) {
	codex, err := parseCodex(data)
	if err != nil || codex.Servers.Mem == nil || !p.program.serves(*codex.Servers.Mem) {
		return data, err
	}
	newline, endsLine := text.Newline(data), bytes.HasSuffix(data, []byte("\n"))
	for _, s := range slices.Backward(statements(data)) {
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
	if codex, err := parseCodex(data); err != nil || codex.Servers.Mem != nil {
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
	for _, s := range statements(data) {
		if s.key == serverTable+"."+key && s.table == serverTable {
			return slices.Concat(data[:s.start], []byte(line+text.Newline(data)), data[s.end:])
		}
	}
	return data
}

// statement is a table's header or a key with its value, and the whole lines that it is on.
type statement struct {
	table, key string // key is the full dotted key
	header     bool
	start, end int
}

// statements splits a document that is known to parse.
func statements(data []byte) []statement {
	var parser unstable.Parser
	body := bytes.TrimPrefix(data, []byte("\uFEFF"))
	parser.Reset(body)
	var all []statement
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
		all = append(all, statement{strings.Join(table, "."), strings.Join(slices.Concat(table, key), "."), header, bom + start, bom + end})
	}
	return all
}
