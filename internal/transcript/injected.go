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
	for _, f := range fs.Hosts {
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
	return s[0] == '[' && machineHeading().MatchString(start) || slices.ContainsFunc(fs.Hosts, func(f *Format) bool {
		return text.HasAnyPrefix(start, f.Injected.Starts...) || f.Name == format && text.HasAnyPrefix(start, f.Injected.OwnStarts...)
	})
}

// machineHeading matches the label in brackets that programs put before a message of their own.
var machineHeading = text.Pattern(`(?i)^\[(system[ :]+\w|cron:|(sub|background )?(agent|task) (context|completed|result)|(automated|scheduled|auto-generated) (message|task|prompt)|` +
	`(inter|cross)-(session|agent) |message from (agent|teammate|session)|[\w -]*(heartbeat poll|hook (output|feedback)|tool (result|output))\b)[^\n]*\]([^(]|$)`)

// begins reports whether s starts with a text from the given list of any format.
func (fs Formats) begins(s string, list func(*Injected) []string) bool {
	s = strings.TrimLeft(s, spaces)
	return slices.ContainsFunc(fs.Hosts, func(f *Format) bool { return text.HasAnyPrefix(s, list(&f.Injected)...) })
}

// IsSummary recognises a host's compaction summary that has lost its flag.
func (b *Builder) IsSummary(s string) bool { return b.formats.isSummary(s) }

func (fs Formats) isSummary(s string) bool {
	return fs.begins(s, func(in *Injected) []string { return in.Summaries })
}

func (b *Builder) approvedPlan(s string) (plan string, ok bool) {
	for _, f := range b.formats.Hosts {
		if !ok && f.Injected.Plan != nil {
			plan, ok = f.Injected.Plan(s)
		}
	}
	return plan, ok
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
