package transcript

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/text"
)

// Injected describes the text that a host sends in the user's name. Every host's
// is looked for in every format, since messages get exported from one to another.
type Injected struct {
	// Elements name the tags that the host puts beside a real prompt.
	Elements []string
	// Starts begin a text that is the host's from end to end.
	Starts []string
	// Summaries begin the host's compaction summaries.
	Summaries []string
	// Unwrap takes a prompt out of what the host wrote around it.
	Unwrap func(s string) string
	// Plan returns the plan from the prompt with which the host starts a session on one that was approved.
	Plan func(s string) (plan string, ok bool)
}

// Spoken returns the part of a user message that no host put there.
func (b *Builder) Spoken(s string) string {
	for _, f := range b.formats {
		for _, name := range f.Injected.Elements {
			s = withoutElement(s, name)
		}
	}
	for _, f := range b.formats {
		if s = strings.TrimSpace(s); f.Injected.Unwrap != nil {
			s = f.Injected.Unwrap(s)
		}
	}
	if slices.ContainsFunc(b.formats, func(f *Format) bool { return text.HasAnyPrefix(s, f.Injected.Starts...) }) {
		return ""
	}
	return s
}

func (b *Builder) approvedPlan(s string) (plan string, ok bool) {
	for _, f := range b.formats {
		if !ok && f.Injected.Plan != nil {
			plan, ok = f.Injected.Plan(s)
		}
	}
	return plan, ok
}

// IsSummary recognises a host's compaction summary that has lost its flag.
func (b *Builder) IsSummary(s string) bool {
	s = strings.TrimSpace(s)
	return slices.ContainsFunc(b.formats, func(f *Format) bool { return text.HasAnyPrefix(s, f.Injected.Summaries...) })
}

// withoutElement removes each <name>…</name> from s.
func withoutElement(s, name string) string {
	if !strings.Contains(s, "</") {
		return s
	}
	opener, closer := "<"+name+">", "</"+name+">"
	var kept strings.Builder
	for {
		before, rest, opened := strings.Cut(s, opener)
		_, after, closed := strings.Cut(rest, closer)
		switch {
		case opened && closed && kept.Len() == 0 && strings.TrimSpace(after) == "":
			return before
		case opened && closed:
			kept.WriteString(before)
			s = after
		case kept.Len() == 0:
			return s
		default:
			return kept.String() + s
		}
	}
}

// SlashCommand splits a prompt such as "/review the parser". A path is no command.
func SlashCommand(s string) (name, arguments string, ok bool) {
	name, arguments = s, ""
	if i := strings.IndexAny(s, " \n"); i >= 0 {
		name, arguments = s[:i], s[i+1:]
	}
	return name, arguments, len(name) > 1 && name[0] == '/' && !strings.ContainsAny(name[1:], "/.")
}
