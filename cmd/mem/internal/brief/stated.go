package brief

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/mem-engine/mem/internal/userfile"
)

// instructionFiles are the files in a checkout that hosts load by themselves.
var instructionFiles = [...]string{"AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "GEMINI.md"}

// stated is what the instruction files already say.
type stated struct {
	// statements are their sentences and lines, each as its words.
	statements [][]string
	// having lists, for each word, the statements that have it.
	having map[string][]int
	// text is the files as they are.
	text string
}

func readStated(root string) stated {
	const largest = 1 << 20 // No host loads more.
	var all strings.Builder
	for _, name := range instructionFiles {
		path := filepath.Join(root, name)
		if info, err := os.Stat(path); err == nil && info.Size() <= largest {
			data, _ := userfile.Read(path) // What cannot be read says nothing.
			all.WriteString(string(data) + "\n\n")
		}
	}
	return parseStated(all.String())
}

func parseStated(markdown string) stated {
	s := stated{text: markdown, having: map[string][]int{}}
	var paragraph []string
	flush := func() {
		for _, sentence := range sentences(strings.Join(paragraph, " ")) {
			s.statements = append(s.statements, words(sentence))
		}
		paragraph = nil
	}
	for line := range strings.Lines(markdown) {
		// A line continues the one before unless it starts as a sentence or an item does.
		if line = strings.TrimSpace(line); line == "" || !unicode.IsLetter(rune(line[0])) {
			flush()
		} else if len(paragraph) > 0 {
			s.statements = append(s.statements, words(line))
		}
		paragraph = append(paragraph, line)
	}
	flush()
	for i, statement := range s.statements {
		for _, word := range statement {
			s.having[word] = append(s.having[word], i)
		}
	}
	return s
}

// says reports whether the files already have all that an entry says. In doubt
// they do not: a line too many costs less than a rule that goes missing.
func (s stated) says(entry string) bool {
	if len(s.statements) == 0 {
		return false
	}
	said := false
	for _, sentence := range sentences(entry) {
		want := words(sentence)
		if len(want) == 0 {
			continue
		}
		// A statement that covers it lacks only so many of its words, so it has one of the first few.
		said = slices.ContainsFunc(want[:spareWords(want)+1], func(word string) bool {
			return slices.ContainsFunc(s.having[word], func(i int) bool { return covers(s.statements[i], want) })
		})
		if !said {
			break
		}
	}
	return said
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

// negation stands for every word that turns a sentence round.
const negation = "not"

// covers reports whether have holds the words of want in order, with the same
// sense. Of a long sentence, an ordinary word or two may be missing.
func covers(have, want []string) bool {
	spare, rest := spareWords(want), have
	for _, word := range want {
		if i := slices.Index(rest, word); i >= 0 {
			rest = rest[i+1:]
		} else if spare--; spare < 0 || word == negation || strings.ContainsAny(word, "0123456789") {
			return false
		}
	}
	matched := have[:len(have)-len(rest)]
	return slices.Contains(matched, negation) == slices.Contains(want, negation) && (len(want) > 2 || len(have) == len(want))
}

func spareWords(want []string) int { return len(want) / 8 }

func sentences(s string) []string {
	for _, end := range [...]string{". ", "! ", "? ", "; ", "。"} {
		s = strings.ReplaceAll(s, end, "\n")
	}
	return strings.Split(s, "\n")
}

// words returns the words of s that carry its meaning, in lower case and the singular.
func words(s string) []string {
	var found []string
	for word := range strings.FieldsFuncSeq(strings.ToLower(s), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '\'' && r != '’'
	}) {
		switch word = strings.Trim(strings.ReplaceAll(word, "’", "'"), "'"); word {
		case "", "a", "an", "the", "please", "always", "we", "you", "i", "do", "should", "must", "to", "in", "of", "for",
			"this", "that", "is", "are", "be", "it", "our", "your", "and", "make", "sure", "remember", "ever", "here", "repo", "repository",
			"project", "codebase":
		case "no", "not", "never", "don't", "dont", "doesn't", "shouldn't", "mustn't", "cannot", "can't", "avoid", "without":
			found = append(found, negation)
		default:
			found = append(found, strings.TrimSuffix(word, "s"))
		}
	}
	return found
}
