package transcript

import (
	"slices"
	"strings"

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
	// Starts begin a text that is the host's from end to end.
	Starts []string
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
func (b *Builder) Spoken(s string) string { return b.formats.spoken(s) }

func (fs Formats) spoken(s string) string {
	s = strings.TrimSpace(fs.withoutMachineElements(s))
	for _, f := range fs {
		if f.Injected.Unwrap != nil {
			s = strings.TrimSpace(f.Injected.Unwrap(s))
		}
	}
	if fs.begins(s, func(in *Injected) []string { return in.Starts }) {
		return ""
	}
	return s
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

		if name := tagName(rest); !strings.HasSuffix(before, "`") && (fs.namesElement(name) || startsLine && !fenced && isMachineName(name)) {
			if _, after, closed := strings.Cut(rest, "</"+name+">"); !closed {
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
	return len(words) > 1 && slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains(machineWords, word) || slices.Contains(machineWords, strings.TrimSuffix(word, "s"))
	})
}

var machineWords = strings.Fields(`system hook ide plugin mcp skill harness wrapper runtime internal injected injection
	reminder notification notice context environment metadata attached diagnostic mode
	mem memory memories observed observer teammate subagent delegation automation scheduled`)

// announcesMessage recognises the one line that comes before another agent's message.
func announcesMessage(s string) bool {
	const longest = 200
	s = strings.TrimSpace(s)
	return len(s) < longest && strings.HasSuffix(s, ":") && !strings.Contains(s, "\n") &&
		text.ContainsAny(s, " sent a message", "essage from ") && !strings.Contains(s, ". ")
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

// isRolePrompt recognises the document with which a program tells an agent what it is.
func isRolePrompt(s string) bool {
	return strings.HasPrefix(s, "You are ") && strings.Count(s, "\n#") >= 2
}

// SlashCommand splits a prompt such as "/review the parser". A path is no command.
func SlashCommand(s string) (name, arguments string, ok bool) {
	name, arguments = s, ""
	if i := strings.IndexAny(s, " \n"); i >= 0 {
		name, arguments = s[:i], s[i+1:]
	}
	return name, arguments, len(name) > 1 && name[0] == '/' && !strings.ContainsAny(name[1:], "/.")
}
