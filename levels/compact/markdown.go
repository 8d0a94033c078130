package compact

import (
	"encoding/json"
	"strings"

	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels/compact/internal/wire"
)

// Markdown returns the result's messages for a person to read, or to paste into
// a prompt. It is safe to print on a terminal.
func (r Result) Markdown() string {
	messages := r.Messages
	if r.System != nil {
		messages = append([]json.RawMessage{systemMessage(r.System)}, messages...)
	}
	var sections []string
	add := func(heading, body string) {
		if strings.TrimSpace(body) != "" {
			sections = append(sections, marker.Defuse(text.Printable("# "+heading+"\n\n"+strings.TrimRight(body, "\n"))))
		}
	}
	for _, raw := range messages {
		m, err := wire.Parse(raw)
		if err != nil {
			continue
		}
		if body := ownSummary(m); body != "" {
			body, appended := strings.CutSuffix(strings.TrimRight(body, "\n"), strings.TrimRight(r.Contract, "\n"))
			if add("Summary", body); appended && r.Contract != "" {
				sections = append(sections, strings.TrimSuffix(text.PrintableFile(r.Contract), "\n"))
			}
			continue
		}
		var said []string
		for _, part := range m.Parts {
			switch part.Kind {
			case wire.Text:
				said = append(said, part.Text())
			case wire.Image:
				said = append(said, "(image)")
			case wire.Call:
				said = append(said, "Calls "+part.Name()+":\n\n"+fence(string(part.Arguments(nil))))
			case wire.Result:
				add("Tool result", fence(part.Text()))
			}
		}
		add(strings.ToUpper(m.Role[:1])+m.Role[1:], paragraphs(said...))
	}
	return marker.Begin + "\n" + paragraphs(sections...) + "\n" + marker.End + "\n"
}

// fence returns s as a block of code that nothing in s can close.
func fence(s string) string {
	mark := "```"
	for strings.Contains(s, mark) {
		mark += mark
	}
	return mark + "\n" + strings.TrimRight(s, "\n") + "\n" + mark
}
