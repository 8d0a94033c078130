package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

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
	var config codexConfig
	err := toml.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &config)
	if decode, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := decode.Position()
		return config, fmt.Errorf("cannot parse it: line %d: %w", line, err)
	} else if err != nil {
		return config, fmt.Errorf("cannot parse it: %w", err)
	}
	return config, nil
}

func (p *Plan) addServerTable(data []byte) ([]byte, error) {
	config, err := parseCodex(data)
	if err != nil {
		return nil, err
	}
	if on := config.Features.Hooks; on != nil && !*on {
		p.warn("%s sets features.hooks = false, so mem's hooks will not run", p.host.serversFile)
	}
	want := p.program.server()
	switch old := config.Servers.Mem; {
	case old == nil:
		data = appendTable(data, want)
	case !p.program.serves(*old):
		p.warnServerTaken()
		return data, nil
	default:
		if old.Command != want.Command {
			data = replaceLine(data, serverTable+".command", "command = "+tomlValue(want.Command))
		}
		if want.Args = p.program.keepArgs(*old); !slices.Equal(want.Args, old.Args) {
			data = replaceLine(data, serverTable+".args", "args = "+tomlValue(want.Args))
		}
		if missing := lists.Without(want.EnvVars, old.EnvVars); len(missing) > 0 {
			line := "env_vars = " + tomlValue(append(old.EnvVars, missing...))
			if old.EnvVars == nil {
				// The line that is sure to be there makes way for both.
				data = replaceLine(data, serverTable+".command", "command = "+tomlValue(want.Command)+text.Newline(data)+line)
			} else {
				data = replaceLine(data, serverTable+".env_vars", line)
			}
		}
	}
	if config, err := parseCodex(data); err != nil || config.Servers.Mem == nil || config.Servers.Mem.Command != want.Command {
		return nil, errors.New("its MCP servers are written inline; give each a [mcp_servers.NAME] table")
	}
	return data, nil
}

func (p *Plan) removeServerTable(data []byte) ([]byte, error) {
	config, err := parseCodex(data)
	if err != nil || config.Servers.Mem == nil || !p.program.serves(*config.Servers.Mem) {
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
	if config, err := parseCodex(data); err != nil || config.Servers.Mem != nil {
		return nil, errors.New("its MCP servers are written inline; remove mem from mcp_servers by hand")
	}
	return data, nil
}

func appendTable(data []byte, s server) []byte {
	table := fmt.Sprintf("[%s]\ncommand = %s\nargs = %s\n", serverTable, tomlValue(s.Command), tomlValue(s.Args))
	if len(s.EnvVars) > 0 {
		table += "env_vars = " + tomlValue(s.EnvVars) + "\n"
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
		if s.key == key && s.table == serverTable {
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

// tomlValue spells a string or a list of strings, which TOML reads in JSON's spelling.
func tomlValue[T string | []string](value T) string {
	encoded, _ := json.Marshal(value) // Strings always encode.
	return string(encoded)
}
