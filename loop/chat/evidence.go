package chat

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/search"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
)

// assertion is what a new entry states, in the parts that code can check.
type assertion struct {
	// anchors are its paths, identifiers and numbers, in lower case. Its evidence
	// must have every one.
	anchors []string
	// words are the stems of what it says. Its evidence must have some.
	words map[string]bool
}

func assertionOf(text string) assertion {
	return assertion{anchors: anchorsOf(text), words: wordsOf(text)}
}

// proof is a text that may bear an assertion out.
type proof struct {
	text  string // in lower case
	day   string
	words map[string]bool
}

func proofOf(text, day string) proof {
	return proof{text: plainNumbers(strings.ToLower(text)), day: day, words: wordsOf(text)}
}

func (it item) proof() proof {
	if it.row == nil {
		return proofOf(it.text, day(it.date()))
	}
	return proofOf(strings.Join(append([]string{it.text, it.row.Tool, it.row.Branch}, it.row.Paths...), "\n"), day(it.date()))
}

// restsOn reports whether the proofs together have every anchor of the assertion,
// and enough of its words to be about the same thing. An entry may paraphrase,
// so this catches invention and wrong citations, not misreading.
func (a assertion) restsOn(proofs ...proof) bool {
	for _, anchor := range a.anchors {
		if !slices.ContainsFunc(proofs, func(p proof) bool { return p.has(anchor) }) {
			return false
		}
	}
	shared := a.shared(proofs...)
	return shared > 0 && shared*5 >= len(a.words)
}

// shared counts the words of the assertion that any of the proofs has.
func (a assertion) shared(proofs ...proof) int {
	count := 0
	for word := range a.words {
		if slices.ContainsFunc(proofs, func(p proof) bool { return p.words[word] }) {
			count++
		}
	}
	return count
}

// has reports whether the anchor occurs whole: 80 is not in 8080 or in 80.5.
func (p proof) has(anchor string) bool {
	if anchor == p.day {
		return true
	}
	joins := func(b byte) bool { return isDigit(b) || 'a' <= b && b <= 'z' }
	if isDigit(anchor[0]) && isDigit(anchor[len(anchor)-1]) {
		joins = isDigit // A number may carry a unit or a "v".
	}
	text := "  " + p.text + "  "
	for from := 0; ; {
		at := strings.Index(text[from:], anchor)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(anchor)
		inDecimal := text[start-1] == '.' && isDigit(text[start-2]) || text[end] == '.' && isDigit(text[end+1])
		if (!joins(text[start-1]) || !joins(anchor[0])) && !joins(text[end]) && (!inDecimal || strings.Contains(anchor, ".")) {
			return true
		}
		from = start + 1
	}
	// Two plain words around a slash may be prose, as in "read/write".
	left, right, _ := strings.Cut(anchor, "/")
	return isPlainWord(left) && isPlainWord(right) && (p.has(left) || prose.IsFillerStem(left)) && (p.has(right) || prose.IsFillerStem(right))
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isPlainWord(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsLower(r) })
}

var (
	tokenPattern = text.Pattern(`[\w./~@-]*\w`)
	// A quantity is a number with a unit or a word attached: 30s, 2nd, 5-minute, v1.2.
	quantity = text.Pattern(`^[v~]?(\d+(?:\.\d+)*)(?:[a-z]{0,3}|(?:-[a-z]+)+)$`)
	codeLike = text.Pattern(`[\d_/@]|[a-z][A-Z]|^--\w|^\.\w|\w\w\.\w|\w\.\w\w`)
	// A numeronym is a plain word, though it has digits: e2e, i18n.
	numeronym = text.Pattern(`(?i)^[a-z]\d\d?[a-z]$`)
	thousands = text.Pattern(`\b\d{1,3}(?:,\d{3})+\b`)
)

// anchorsOf returns what text puts in backquotes, and whatever else in it looks
// like code or a number.
func anchorsOf(text string) []string {
	var anchors []string
	for i, span := range strings.Split(plainNumbers(text), "`") {
		for _, token := range tokenPattern().FindAllString(strings.ReplaceAll(span, "...", " "), -1) {
			lower := strings.TrimPrefix(strings.ToLower(token), "./")
			if number := quantity().FindStringSubmatch(lower); number != nil {
				anchors = append(anchors, number[1])
			} else if i%2 == 1 || codeLike().MatchString(token) && !numeronym().MatchString(token) {
				anchors = append(anchors, lower)
			}
		}
	}
	return anchors
}

// plainNumbers takes the commas out of numbers such as 18,000.
func plainNumbers(text string) string {
	return thousands().ReplaceAllStringFunc(text, func(n string) string { return strings.ReplaceAll(n, ",", "") })
}

// wordsOf returns the stems in text, without the filler that any two sentences share.
func wordsOf(text string) map[string]bool {
	words := map[string]bool{}
	for _, term := range search.Terms(text) {
		if !prose.IsFillerStem(term) {
			words[term] = true
		}
	}
	return words
}

// mayProve reports whether the item can be evidence for the text. A rule rests on
// the user's words alone, and no tool's output can give an order under any question.
func (it item) mayProve(question memory.Question, text string) bool {
	switch {
	case it.row == nil:
		// Nor does rewording make an order of what may have come from a tool.
		fromTools := slices.Contains(it.topic.Reads, memory.KindResult) || slices.Contains(it.topic.Reads, memory.KindError)
		return !fromTools || it.topic.ID == memory.QueryRules || prose.ReadsAsRule(it.text) || !prose.ReadsAsRule(text)
	case question.ID == memory.QueryRules:
		return it.row.Role == memory.RoleUser
	default:
		return it.row.Role != memory.RoleResult || !prose.ReadsAsRule(text)
	}
}
