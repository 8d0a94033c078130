package brief

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/prose"
)

// stated is what the instruction files already say.
type stated struct {
	// statements are their sentences.
	statements []prose.Wording
	// text is the files as they are.
	text string
}

func parseStated(markdown string) stated {
	s := stated{text: markdown}
	for _, sentence := range prose.Sentences(prose.Unwrapped(markdown)) {
		s.statements = append(s.statements, prose.Parse(sentence).Wording())
	}
	return s
}

// says reports whether the files already have all that an entry says. In doubt
// they do not: a line too many costs less than a rule that goes missing.
func (s stated) says(entry string) bool {
	sentences := prose.Sentences(entry)
	return len(s.statements) > 0 && len(sentences) > 0 && !slices.ContainsFunc(sentences, func(sentence string) bool {
		return !slices.ContainsFunc(s.statements, prose.Parse(sentence).Wording().Within)
	})
}

// showsCommand reports whether the first piece of code in an entry stands whole in the files.
func (s stated) showsCommand(entry string) bool {
	parts := strings.SplitN(entry, "`", 3)
	if len(parts) < 3 || parts[1] == "" || !strings.Contains(s.text, parts[1]) {
		return false
	}
	for line := range strings.Lines(s.text) {
		line, _, _ = strings.Cut(line, " #")
		if strings.Contains(line, "`"+parts[1]+"`") || strings.Trim(line, " \t\r\n$") == parts[1] {
			return true
		}
	}
	return false
}
