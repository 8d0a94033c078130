package transcript

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/text"
)

// withoutMachineElements removes the elements that a format names, wherever they
// are, and those with a machine's kind of name that start a line outside a code block.
func (fs Formats) withoutMachineElements(s string) string {
	if !strings.Contains(s, "</") {
		return s
	}
	const mostUnclosed = 20 // each costs a search to the end
	var kept strings.Builder
	fenced, startsLine := false, true
	for unclosed := 0; unclosed < mostUnclosed; {
		before, rest, found := strings.Cut(s, "<")
		if !found {
			break
		}
		kept.WriteString(before)
		fenced = fenced != (strings.Count(before, "```")%2 == 1)
		indented := strings.TrimRight(before, " \t")
		startsLine = startsLine && indented == "" || strings.HasSuffix(indented, "\n")

		if name := tagName(rest); !strings.HasSuffix(before, "`") && (fs.namesElement(name) || startsLine && !fenced && (isMachineName(name) || namesSender(rest))) {
			if after, closed := afterElement(rest, name); !closed {
				unclosed++
			} else if announcesMessage(kept.String()) {
				return ""
			} else {
				s = fs.withoutTrailers(after)
				continue
			}
		}
		kept.WriteByte('<')
		s, startsLine = rest, false
	}
	return kept.String() + s
}

func (fs Formats) namesElement(name string) bool {
	return slices.ContainsFunc(fs.Hosts, func(f *Format) bool { return slices.Contains(f.Injected.Elements, name) })
}

// tagName returns the name of the opening tag whose "<" came just before s, or "".
func tagName(s string) string {
	const longest = 60
	end := strings.IndexAny(s[:min(len(s), longest)], "> \n")
	if end < 0 || strings.ContainsAny(s[:end], "</") {
		return ""
	}
	return s[:end]
}

// isMachineName recognises the names that programs give to what they add to a
// prompt, such as "system_instruction" or "ide-context". New ones appear with
// every release and plugin. A person's own, such as "rules" or "code_style", pass.
func isMachineName(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' || r == ':' })
	for i, word := range words {
		if !strings.HasSuffix(word, "ies") && !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us") {
			words[i] = strings.TrimSuffix(word, "s")
		}
	}
	switch {
	case len(words) == 1:
		return words[0] == "system" || words[0] == "reminder" || words[0] == "memories"
	case len(words) == 2 && (isSubject(words[0]) && (words[1] == "context" || words[1] == "environment") || isWish(words[1])):
		return false
	}
	return slices.ContainsFunc(words, isMachineWord) || slices.ContainsFunc(words, isSender) && slices.ContainsFunc(words, isReport)
}

// The words of elements' names, with a simple plural made singular.
var (
	isMachineWord = text.Set(`system hook ide plugin mcp skill harness wrapper runtime internal injected injection
		reminder notification notice context environment metadata attached uploaded diagnostic mode untrusted synthetic
		mem memory memories recalled observed observer teammate subagent delegation automation automated scheduled`)
	// A sender and a report give a program away only together, as in "tool_response".
	isSender = text.Set(`agent session tool editor extension bot peer monitor watcher supervisor orchestrator coordinator reviewer worker cron`)
	isReport = text.Set(`message result output response event update report note state info status feedback directive briefing`)
	// A subject's context and a wish are a person's, as in "project_context" and "system_requirements".
	isSubject = text.Set(`project business background code domain product problem feature test bug error`)
	isWish    = text.Set(`requirement design convention`)
)

// namesSender reports whether the opening tag that s starts in says who sent the element, or which file an editor put in it.
func namesSender(s string) bool {
	tag, _, _ := strings.Cut(headOf(s, 300), ">")
	return strings.HasPrefix(tag, `context ref="`) || strings.ContainsAny(tagName(s), "-_") && text.ContainsAny(tag, " from=", " sender=", " agent=", " agent_id=", " source=")
}

// announcesMessage recognises the one line that comes before another agent's message.
func announcesMessage(s string) bool {
	const longest = 200
	if len(s) > longest {
		return false
	}
	s = strings.TrimSpace(s)
	return strings.HasSuffix(s, ":") && !strings.Contains(s, "\n") &&
		text.ContainsAny(s, " sent a message", "essage from ") && !text.ContainsAny(" "+s, ". ", " I ", " my ", " me ", " this ")
}

// afterElement returns what follows the end of the element that s is in. What the element
// quotes may hold its closing tag, so the last one before another opens is taken.
func afterElement(s, name string) (after string, closed bool) {
	const reach = 32 // times the element's own size, which keeps many elements from costing a pass each
	closer := "</" + name + ">"
	if _, after, closed = strings.Cut(s, closer); closed {
		between, _, _ := strings.Cut(after[:min(len(after), reach*(len(s)-len(after)))], "<"+name)
		if i := strings.LastIndex(between, closer); i >= 0 {
			after = after[i+len(closer):]
		}
	}
	return after, closed
}

// WithoutElement removes each <name>…</name> from s.
func WithoutElement(s, name string) string {
	opener, closer := "<"+name+">", "</"+name+">"
	var kept strings.Builder
	for {
		before, rest, _ := strings.Cut(s, opener)
		_, after, closed := strings.Cut(rest, closer)
		switch {
		case closed:
			kept.WriteString(before)
			s = after
		case kept.Len() == 0:
			return s
		default:
			return kept.String() + s
		}
	}
}
