package chat

import (
	"encoding/json"
	"fmt"
	"strings"
)

// shape is the form that the reply to one gated turn must have. A server that
// enforces it gets a valid reply out of a model too small to follow the prompt.
type shape struct {
	protocol Protocol
	// entries and items are how many the prompt numbers.
	entries, items int
	// copies says that an item may be added as it stands.
	copies bool
	// tokens is the room for the reply.
	tokens int
	// insist asks for the constraint even of a server that may not need or take one.
	insist bool
	// bounded lets a schema limit lengths, which not every server accepts.
	bounded bool
}

// longestLine bounds an entry under a constraint, so that a model which repeats
// itself still comes to an end.
const longestLine = 300

// lines is the number of lines that the reply has room for.
func (s *shape) lines() int { return max(s.tokens/(longestLine/3), 1) }

// grammar returns the shape in llama.cpp's GBNF.
func (s *shape) grammar() string {
	var g strings.Builder
	lines, line := s.lines(), `"add " cite ": " text`
	if s.copies {
		line += ` | "add " cite`
	}
	if s.entries > 0 {
		line += ` | "replace " entry " " cite ": " text | "remove " entry " " cite`
		line += ` | "keep " entries | "merge " entries (" " cite)? ": " text`
	}
	if s.protocol == Rewrite {
		lines, line = s.entries+lines, `"- " text`
	}
	fmt.Fprintf(&g, `root ::= "<check>" ("no</check>" | "yes</check>\n<update>\n" (line "\n"){1,%d} "</update>") `+
		`"\n<next>" ("continue" | "end") "</next>"`+"\n", lines)
	fmt.Fprintf(&g, "line ::= %s\n", line)
	fmt.Fprintf(&g, `text ::= [^\n< ] [^\n]{0,%d}`+"\n", longestLine)
	fmt.Fprintf(&g, `cite ::= "[" item (", " item){0,3} "]"`+"\n")
	fmt.Fprintf(&g, `entries ::= entry (", " entry){0,%d}`+"\n", max(s.entries-1, 1))
	fmt.Fprintf(&g, "item ::= %s\n", numbers(s.items))
	fmt.Fprintf(&g, `entry ::= "M" (%s)`+"\n", numbers(s.entries))
	return g.String()
}

// numbers returns a grammar rule for the numbers from 1 to last.
func numbers(last int) string {
	choices := make([]string, max(last, 1))
	for i := range choices {
		choices[i] = fmt.Sprintf(`"%d"`, i+1)
	}
	return strings.Join(choices, " | ")
}

// responseFormat returns the shape as a JSON schema, for the servers that take
// no grammar.
func (s *shape) responseFormat() json.RawMessage {
	// An edit takes half as many tokens again in JSON.
	lines := max(s.lines()*2/3, 1)
	if s.protocol == Rewrite {
		lines = s.entries + s.lines()
	}
	var most, entries, cites, longest string
	if s.bounded {
		most, cites, longest = fmt.Sprintf(`,"maxItems":%d`, lines), `,"maxItems":4`, fmt.Sprintf(`,"maxLength":%d`, longestLine)
		entries = fmt.Sprintf(`,"maxItems":%d`, s.entries)
	}
	line := `{"type":"string"` + longest + `}`
	if s.protocol == Edits {
		line = object("op", `{"type":"string","enum":["add","keep","replace","merge","remove"]}`,
			"entries", `{"type":"array","items":{"type":"integer"}`+entries+`}`,
			"cite", `{"type":"array","items":{"type":"integer"}`+cites+`}`, "text", line)
	}
	schema := object("check", `{"type":"string","enum":["yes","no"]}`,
		"update", `{"type":"array","items":`+line+most+`}`,
		"next", `{"type":"string","enum":["continue","end"]}`)
	return json.RawMessage(`{"type":"json_schema","json_schema":{"name":"turn","strict":true,"schema":` + schema + `}}`)
}

// object returns the schema of a strict object, from pairs of a key and its
// schema. The order matters, since the model writes the keys in it.
func object(pairs ...string) string {
	var keys, properties []string
	for i := 0; i < len(pairs); i += 2 {
		keys = append(keys, `"`+pairs[i]+`"`)
		properties = append(properties, `"`+pairs[i]+`":`+pairs[i+1])
	}
	return fmt.Sprintf(`{"type":"object","properties":{%s},"required":[%s],"additionalProperties":false}`,
		strings.Join(properties, ","), strings.Join(keys, ","))
}

// schemaHint tells the model how the tags of its instructions map to the schema.
func (s *shape) schemaHint() string {
	update := `["an entry", …]`
	if s.protocol == Edits {
		update = `[{"op": "add", "keep", "replace", "merge" or "remove", "entries": [M numbers], "cite": [item numbers], "text": "the entry"}, …]`
	}
	return `Give the tags as one JSON object: {"check": "yes" or "no", "update": ` + update + `, "next": "continue" or "end"}`
}
