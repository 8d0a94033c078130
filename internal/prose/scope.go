package prose

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/text"
)

// How far a user's rule reaches: one project, or all of them.

const projects = `(?:projects?|repos?|repository|repositories|code ?bases?)`

var (
	everyProject = text.Pattern(`(?i)\b(?:(?:in|for|on|to|across|of) (?:all|every|any|each)(?: of)?(?: (?:my|our|other|future|new|single))* ` + projects +
		`|across ` + projects + `|(?:whatever|whichever|regardless of|no matter (?:what|which))(?: the)? ` + projects +
		`|not (?:just|only) (?:in |for )?this ` + projects + `|(?:a|my) global (?:rule|preference))\b` +
		// "In all projects of this solution" and "in every repo file" are of one repository.
		`( (?:of|in|under|within) (?:the|this)\b| (?:files?|folders?|director(?:y|ies)|class(?:es)?|methods?|pages?)\b)?`)
	thisProject = text.Pattern(`(?i)\b(?:this|the current) ` + projects + `\b`)
	refersBack  = text.Pattern(`(?i)^(?:and |btw,? )?(?:this|that|it|these|those|same|the same|i mean|do (?:this|that))\b`)
)

func saysEveryProject(sentence string) bool {
	match := everyProject().FindStringSubmatch(sentence)
	return match != nil && match[1] == ""
}

// ForAllProjects reports whether a rule is said to hold in every project: in its own words, or in
// the message that it was taken from, by the line that introduces it or the sentence after it.
func ForAllProjects(rule, message string) bool {
	if saysEveryProject(rule) {
		return true
	}
	wording, passages := wordingOf(rule), Typed(message)
	for i, p := range passages {
		if !wording.Within(p.Wording()) {
			continue
		}
		followed := i+1 < len(passages) && refersBack().MatchString(passages[i+1].Text) && saysEveryProject(passages[i+1].Text)
		if followed || saysEveryProject(p.Text) || saysEveryProject(p.Paragraph.Under) {
			return true
		}
	}
	return false
}

// ForThisProject reports whether a rule names the project at hand as the one that it is for.
func ForThisProject(rule string) bool {
	return thisProject().MatchString(rule) && !saysEveryProject(rule)
}

// SameRule returns a test of whether another rule asks what this one does, in nearly the same words.
func SameRule(rule string) func(other string) bool {
	a := wordingOf(rule)
	return func(other string) bool {
		b := wordingOf(other)
		return strings.EqualFold(rule, other) || 3*len(a) > 2*len(b) && a.Within(b) || 3*len(b) > 2*len(a) && b.Within(a)
	}
}

func wordingOf(text string) (all Wording) {
	for _, p := range Passages(text) {
		all = slices.Concat(all, p.Wording())
	}
	return all
}
