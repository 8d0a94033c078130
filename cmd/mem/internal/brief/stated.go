package brief

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/text"
)

// stated is what the instruction files already say.
type stated struct {
	sentences []statedSentence
	// text is the files as they are.
	text string
}

// statedSentence is what a sentence says.
type statedSentence struct {
	prose.Wording
	limits string
}

func sentencesIn(passage string) (all []statedSentence) {
	for _, sentence := range prose.Sentences(prose.Unlabelled(passage)) {
		s := prose.Parse(sentence)
		all = append(all, statedSentence{s.Wording(), s.Limits()})
	}
	return all
}

// equals reports whether two sentences say the same. One with more words is narrower, or wider.
func (s statedSentence) equals(other statedSentence) bool {
	return len(s.Wording) > 0 && s.limits == other.limits && slices.Equal(s.Wording, other.Wording)
}

func parseStated(markdown string) stated {
	return stated{sentencesIn(prose.Unwrapped(unqualified(markdown))), markdown}
}

// unqualified returns the lines that mean what they say when read alone: not
// those under a heading such as "Don't", or in a list after "In web/:".
func unqualified(markdown string) string {
	var kept strings.Builder
	depth, inList := 0, false // of the heading and the list that are being passed over
	for line := range strings.Lines(markdown) {
		trimmed := strings.TrimSpace(line)
		level := len(trimmed) - len(strings.TrimLeft(trimmed, "#"))
		if level > 0 && (depth == 0 || level <= depth) {
			if depth = 0; prose.Qualifies(trimmed[level:]) && !host.IsInstructions(strings.TrimSpace(trimmed[level:])) {
				depth = level
			}
		}
		inList = inList && (trimmed == "" || text.HasAnyPrefix(line, " ", "\t", "- ", "* ", "+ ") || unicode.IsDigit(rune(line[0])))
		if depth == 0 && !inList {
			kept.WriteString(line)
		}
		inList = inList || strings.HasSuffix(strings.TrimRight(trimmed, "*_"), ":") && prose.Qualifies(trimmed)
	}
	return kept.String()
}

// Says reports whether instructions say just what an entry does.
func Says(instructions, entry string) bool { return parseStated(instructions).says(entry) }

// says reports whether the files already have all that an entry says. In doubt
// they do not: a line too many costs less than a rule that goes missing.
func (s stated) says(entry string) bool {
	if len(s.sentences) == 0 {
		return false
	}
	said := sentencesIn(entry)
	return len(said) > 0 && !slices.ContainsFunc(said, func(one statedSentence) bool { return !slices.ContainsFunc(s.sentences, one.equals) })
}

// showsCommand reports whether the first piece of code in an entry stands whole in the files.
func (s stated) showsCommand(entry string) bool {
	parts := strings.SplitN(entry, "`", 3)
	if len(parts) < 3 || parts[1] == "" || !strings.Contains(s.text, parts[1]) {
		return false
	}
	for line := range strings.Lines(s.text) {
		line, _, _ = strings.Cut(line, " #")
		before, _, shown := strings.Cut(line, "`"+parts[1]+"`")
		if shown && !prose.Parse(before).Has(prose.Negation|prose.Contrast) || strings.Trim(line, " \t\r\n$") == parts[1] {
			return true
		}
	}
	return false
}
