package host

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/mem-engine/mem/internal/text"
)

// This file finds the tool calls in a script without running it. It knows
// literals, names that are bound to them, loops over a list of them, and functions that are given one.

// scriptCall is a call of tools.NAME. Its input is as [json.Unmarshal] would give it.
type scriptCall struct {
	tool  string
	input any
}

// command returns the command line that the call runs, or "".
func (c scriptCall) command() string {
	arguments, _ := c.input.(map[string]any)
	line, _ := arguments["cmd"].(string)
	return line
}

var scriptToken = text.Pattern(`(?s)//[^\n]*|/\*.*?\*/|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|` + "`(?:[^`\\\\]|\\\\.)*`" + `|[\w$]+|=>|\S`)

// script is the tokens of a script that are still to be read.
type script struct {
	tokens []string
	names  map[string]any
	depth  int
	// each is the name that the latest loop binds to each of items in turn.
	each  string
	items []any
	// functions counts those that were defined, since each costs a pass over the rest.
	functions int
}

// Bounds for a script that no model would write.
const maxScriptDepth, maxScriptCalls, maxScriptText = 20, 200, 1 << 20

// scriptCalls returns the calls in a script whose input can be told, and whether that is all of them.
func scriptCalls(source string) (calls []scriptCall, understood bool) {
	s := script{names: map[string]any{}}
	s.tokens = slices.DeleteFunc(scriptToken().FindAllString(source[:min(len(source), maxScriptText)], -1),
		func(token string) bool { return text.HasAnyPrefix(token, "//", "/*") })
	understood = true
	for len(s.tokens) > 0 && len(calls) < maxScriptCalls {
		switch {
		case s.take("tools", "."), s.take("tools", "["):
			tool := strings.Trim(s.next(), `"'`)
			if s.take("]"); !s.take("(") {
				continue
			}
			start := s.tokens
			inputs := s.inputs()
			if len(inputs) == 0 {
				s.tokens, understood = start, false
			}
			for _, input := range inputs {
				calls = append(calls, scriptCall{tool, input})
			}
		case s.take("const"), s.take("let"), s.take("var"):
			if name := s.next(); s.take("=") {
				if s.take("async"); s.startsArrow() {
					s.function(name)
				} else {
					s.names[name] = s.loopOrValue()
				}
			} else if s.take("of") {
				s.each = name
				s.items, _ = s.value().([]any)
			}
		case s.take("function"):
			if name := s.next(); s.take("(") {
				s.function(name)
			}
		case s.tokens[0] == "[" || s.names[s.tokens[0]] != nil:
			s.loopOrValue()
		default:
			s.next()
		}
	}
	return calls, understood
}

// startsArrow reports whether an arrow function comes next, and moves to its first parameter.
func (s *script) startsArrow() bool {
	const longest = 20 // of a list of parameters
	head := s.tokens[:min(len(s.tokens), longest)]
	arrow := slices.Index(head, "=>")
	return arrow == 1 || arrow > 1 && slices.Index(head, ")") == arrow-1 && s.take("(")
}

// function reads a function's first parameter, and takes its calls for a loop over what they pass.
func (s *script) function(name string) {
	if s.functions++; s.functions > maxScriptDepth {
		return
	}
	s.each, s.items = s.next(), nil
	for rest := *s; len(rest.tokens) > 0; {
		if !rest.take(name, "(") {
			rest.next()
		} else if argument := rest.value(); argument != nil {
			s.items = append(s.items, argument)
		}
	}
}

// inputs reads a call's argument: once, or for each item of the loop that it depends on.
func (s *script) inputs() (inputs []any) {
	if s.take(")") {
		return []any{map[string]any{}}
	}
	start := s.tokens
	if input := s.value(); input != nil {
		return []any{input}
	}
	defer delete(s.names, s.each)
	for _, item := range s.items[:min(len(s.items), maxScriptCalls)] {
		s.tokens, s.names[s.each] = start, item
		input := s.value()
		if input == nil {
			return nil
		}
		inputs = append(inputs, input)
	}
	return inputs
}

// loopOrValue reads a value, and notes the loop if that is a list which is mapped.
// If there is none, it moves on by one token, so that no call inside is missed.
func (s *script) loopOrValue() any {
	start := s.tokens
	value := s.value()
	if items, ok := value.([]any); ok && s.take(".", "map", "(") {
		s.take("async")
		s.take("(")
		s.each, s.items = s.next(), items
		return nil
	}
	if value == nil {
		if s.tokens = start; len(start) > 0 && start[0] != "tools" {
			s.next()
		}
	}
	return value
}

// value reads an expression, and returns nil if its value cannot be told.
func (s *script) value() any {
	if s.depth == maxScriptDepth {
		return nil
	}
	s.depth++
	defer func() { s.depth-- }()
	value := s.operand()
	if items, ok := value.([]any); ok && s.take(".", "join", "(") {
		separator, _ := s.operand().(string)
		s.take(")")
		value = joined(separator, items...)
	}
	for value != nil && s.take("+") {
		value = joined("", value, s.operand())
	}
	return value
}

func (s *script) operand() any {
	raw := s.take("String", ".", "raw")
	switch token := s.next(); {
	case token == "{":
		return s.object()
	case token == "[":
		items := []any{}
		for !s.take("]") {
			if items = append(items, s.value()); items[len(items)-1] == nil {
				return nil
			}
			s.take(",")
		}
		return items
	case len(token) > 1 && strings.Contains("\"'`", token[:1]):
		return s.literal(token, raw)
	case token == "true", token == "false":
		return token == "true"
	default:
		if number, err := strconv.Atoi(token); err == nil {
			return number
		}
		value := s.names[token]
		for members, ok := value.(map[string]any); ok && s.take("."); members, ok = value.(map[string]any) {
			value = members[s.next()]
		}
		return value
	}
}

func (s *script) object() any {
	members := map[string]any{}
	for !s.take("}") {
		name := strings.Trim(s.next(), `"'`)
		if members[name] = s.names[name]; s.take(":") {
			start := s.tokens
			// A limit or a folder that has to be worked out takes nothing from the command.
			if members[name] = s.value(); !slices.Contains([]string{",", "}"}, s.peek()) || members[name] == nil {
				s.tokens, members[name] = start, nil
				s.skipExpression()
			}
		}
		if members[name] == nil {
			delete(members, name)
			if !text.ContainsAny(name, "time", "max_", "dir", "login", "tty") || len(s.tokens) == 0 {
				return nil
			}
		}
		s.take(",")
	}
	return members
}

// skipExpression moves on to the comma or the brace that ends a member's value.
func (s *script) skipExpression() {
	const longest = 50
	for n, depth := 0, 0; n < longest && (depth > 0 || s.peek() != "," && s.peek() != "}"); n++ {
		switch s.next() {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
	}
}

var scriptEscape = text.Pattern(`(?s)(?:\\u[[:xdigit:]]{4})+|\\.|\$\{\w+\}`)

// literal returns the text of a quoted token. A name that a template cannot fill in stays as it is.
func (s *script) literal(token string, raw bool) any {
	size := len(token)
	return scriptEscape().ReplaceAllStringFunc(token[1:len(token)-1], func(part string) string {
		var decoded string
		switch {
		case part[0] == '$':
			if value, ok := s.names[part[2:len(part)-1]].(string); ok && token[0] == '`' && size < maxScriptText {
				size += len(value)
				return value
			}
			return part
		case raw:
			return part
		case json.Unmarshal([]byte(`"`+part+`"`), &decoded) == nil:
			return decoded
		}
		return strings.TrimPrefix(part[1:], "\n")
	})
}

// joined joins values that are all text, and else returns nil.
func joined(separator string, values ...any) any {
	parts, size := make([]string, len(values)), 0
	for i, value := range values {
		part, ok := value.(string)
		if size += len(part) + len(separator); !ok || size > maxScriptText {
			return nil
		}
		parts[i] = part
	}
	return strings.Join(parts, separator)
}

func (s *script) peek() string {
	if len(s.tokens) == 0 {
		return ""
	}
	return s.tokens[0]
}

func (s *script) next() string {
	token := s.peek()
	s.tokens = s.tokens[min(1, len(s.tokens)):]
	return token
}

// take reads the given tokens if they come next, and reports whether they did.
func (s *script) take(tokens ...string) bool {
	if len(s.tokens) < len(tokens) || !slices.Equal(s.tokens[:len(tokens)], tokens) {
		return false
	}
	s.tokens = s.tokens[len(tokens):]
	return true
}
