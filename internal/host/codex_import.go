package host

import (
	"strings"

	"github.com/mem-engine/mem/internal/transcript"
)

// Codex can import another host's sessions. It then writes their calls and results into the agent's text.

// importedCalls adds the call or the result that an imported message may be, and returns the rest of it.
func (c *codexReader) importedCalls(said string) string {
	b := c.b
	for {
		before, rest, found := strings.Cut(said, "[external_agent_tool_")
		if !found {
			return strings.TrimSuffix(said, "<EXTERNAL SESSION IMPORTED>")
		}
		b.Assistant(before)
		heading, rest, _ := strings.Cut(rest, "]")
		kind, detail, _ := strings.Cut(heading, ": ")
		var body string
		body, said, _ = strings.Cut(rest, "[/external_agent_tool_"+kind+"]")
		if b.Block++; kind != "call" {
			b.Output(c.importedCall, body, detail == "error")
			continue
		}
		c.importedCall = b.Origin
		if _, command, ok := strings.Cut(body, "\ncommand: "); ok {
			command, _, _ = strings.Cut(command, "\ndescription: ")
			b.ShellCall(c.importedCall, strings.TrimSpace(command))
		} else if file, ok := transcript.Between(body, "\nfile: ", "\n"); ok {
			b.Call(c.importedCall, detail, transcript.ValueOf(map[string]string{"path": file}))
		} else {
			b.Call(c.importedCall, detail, transcript.ValueOf(strings.TrimSpace(body)))
		}
	}
}
