package transcript

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mem-engine/mem/internal/text"
)

// Injected describes the text that a host sends in the user's name. Every host's
// is looked for in every format, since messages get exported from one to another.
type Injected struct {
	// Elements name the tags that the host puts beside a real prompt, other than
	// those that [isMachineName] knows by their look.
	Elements []string
	// Trailers begin the paragraphs that the host adds after such an element.
	Trailers []string
	// Starts begin a text that is the host's from end to end or, if they open an
	// element, to the end of that. One that ends in a newline is a whole line.
	Starts []string
	// OwnStarts are like Starts, but a person might type them too, so they count only in the host's own format.
	OwnStarts []string
	// Summaries begin the host's compaction summaries.
	Summaries []string
	// Sessions begin the first prompt of a session in which a program talks to the
	// agent about other sessions. Nothing in it is read.
	Sessions []string
	// Unwrap takes a prompt out of what the host wrote around it.
	Unwrap func(s string) string
	// Plan returns the plan from the prompt with which the host starts a session on one that was approved.
	Plan func(s string) (plan string, ok bool)
}

// Spoken returns the part of a user message that no host, plugin or other agent put there.
func (b *Builder) Spoken(s string) string { return b.formats.spoken(s, b.Header.Format) }

func (fs Formats) spoken(s, format string) string {
	s = strings.TrimSpace(fs.withoutMachineElements(s))
	for _, f := range fs {
		if f.Injected.Unwrap != nil {
			s = strings.TrimSpace(f.Injected.Unwrap(s))
		}
	}
	for s != "" && fs.beginsAsHosts(s, format) {
		name := tagName(s[1:])
		after, closed := afterElement(s, name)
		_, rest, _ := strings.Cut(s, ">")
		switch {
		case s[0] == '<' && closed:
			s = strings.TrimSpace(fs.withoutTrailers(after))
		case s[0] == '<' && strings.HasPrefix(rest, " "): // a sentence about the tag
			return s
		default:
			return ""
		}
	}
	return s
}

func (fs Formats) beginsAsHosts(s, format string) bool {
	start := headOf(s, 200) + "\n"
	return s[0] == '[' && machineHeading().MatchString(start) || slices.ContainsFunc(fs, func(f *Format) bool {
		return text.HasAnyPrefix(start, f.Injected.Starts...) || f.Name == format && text.HasAnyPrefix(start, f.Injected.OwnStarts...)
	})
}

// machineHeading matches the label in brackets that programs put before a message of their own.
var machineHeading = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^\[(system[ :]+\w|cron:|(sub|background )?(agent|task) (context|completed|result)|(automated|scheduled|auto-generated) (message|task|prompt)|` +
		`(inter|cross)-(session|agent) |message from (agent|teammate|session)|[\w -]*(heartbeat poll|hook (output|feedback)|tool (result|output))\b)[^\n]*\]([^(]|$)`)
})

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

// begins reports whether s starts with a text from the given list of any format.
func (fs Formats) begins(s string, list func(*Injected) []string) bool {
	s = strings.TrimLeft(s, spaces)
	return slices.ContainsFunc(fs, func(f *Format) bool { return text.HasAnyPrefix(s, list(&f.Injected)...) })
}

// IsSummary recognises a host's compaction summary that has lost its flag.
func (b *Builder) IsSummary(s string) bool { return b.formats.isSummary(s) }

func (fs Formats) isSummary(s string) bool {
	return fs.begins(s, func(in *Injected) []string { return in.Summaries })
}

func (b *Builder) approvedPlan(s string) (plan string, ok bool) {
	for _, f := range b.formats {
		if !ok && f.Injected.Plan != nil {
			plan, ok = f.Injected.Plan(s)
		}
	}
	return plan, ok
}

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
	return slices.ContainsFunc(fs, func(f *Format) bool { return slices.Contains(f.Injected.Elements, name) })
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

func (fs Formats) withoutTrailers(s string) string {
	for fs.begins(s, func(in *Injected) []string { return in.Trailers }) {
		paragraph := strings.TrimLeft(s, spaces) + "\n\n"
		end := strings.Index(paragraph, "\n\n")
		if tag := strings.Index(paragraph[:end], "\n<"); tag >= 0 {
			end = tag
		}
		s = paragraph[end : len(paragraph)-2]
	}
	return s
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

// isRolePrompt recognises the text with which a program tells an agent what it is:
// a document, or one that speaks of the user or of a conversation as of another's.
func isRolePrompt(s string) bool {
	return strings.HasPrefix(s, "You are ") && strings.Count(s, "\n#") >= 2 || text.HasAnyPrefix(s, "You are a ", "You are an ", "You are the ") &&
		text.ContainsAny(strings.ToLower(headOf(s, 500)), "the user's", "the user is", "transcript", "conversation", "session", "another agent")
}

// SlashCommand splits a prompt such as "/review the parser". A path is no command.
func SlashCommand(s string) (name, arguments string, ok bool) {
	name, arguments = s, ""
	if i := strings.IndexAny(s, " \n"); i >= 0 {
		name, arguments = s[:i], s[i+1:]
	}
	return name, arguments, len(name) > 1 && name[0] == '/' && !strings.ContainsAny(name[1:], "/.")
}
