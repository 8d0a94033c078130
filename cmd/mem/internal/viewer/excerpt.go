package viewer

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/text"
)

// How many characters are shown of a row.
const (
	contextChars = 240 // one that is only near the evidence
	marginChars  = 400 // the evidence, on each side of what bears the entry out
)

// excerpt is the part of a row that the page shows.
type excerpt struct {
	// Mark is what the entry quotes word for word, and may be empty.
	Before, Mark, After string
	// Cut says that the row has more.
	Cut bool
}

// opening returns the start of a row.
func opening(s string, limit int) excerpt {
	s = strings.TrimSpace(s)
	short := text.Shorten(s, limit)
	return excerpt{Before: short, Cut: short != s}
}

// citedExcerpt returns the part of a row around a statement's own words, or
// failing that around the sentence that is most like it.
func citedExcerpt(s, statement string) excerpt {
	s = strings.TrimSpace(s)
	from, to := quoted(s, statement)
	if from == to {
		if whole := opening(s, 2*marginChars); !whole.Cut {
			return whole
		}
		from = likest(s, statement)
		to = from
	}
	e := excerpt{Before: ending(s[:from], marginChars), Mark: s[from:to], After: text.Shorten(s[to:], marginChars)}
	e.Cut = e.Before != s[:from] || e.After != s[to:]
	return e
}

// quoted returns where a row holds a statement, or else the command or file name
// that the statement starts with. The range is empty if it holds neither.
func quoted(s, statement string) (from, to int) {
	if at := strings.Index(s, statement); at >= 0 {
		return at, at + len(statement)
	}
	// A quotation loses the row's line breaks and Markdown, and may gain a capital.
	have, offsets := letters(s)
	want, _ := letters(statement)
	if at := strings.Index(have, want); at >= 0 && want != "" {
		last := offsets[at+len(want)-1]
		_, size := utf8.DecodeRuneInString(s[last:])
		return offsets[at], last + size
	}
	if parts := spans(statement); len(parts) > 0 && parts[0].Code {
		return quoted(s, parts[0].Text)
	}
	return 0, 0
}

// letters returns the letters and digits of s in lower case, and for each of their bytes where in s it came from.
func letters(s string) (string, []int) {
	var kept []byte
	var offsets []int
	for at, r := range s {
		if !separates(r) {
			for kept = utf8.AppendRune(kept, unicode.ToLower(r)); len(offsets) < len(kept); {
				offsets = append(offsets, at)
			}
		}
	}
	return string(kept), offsets
}

func separates(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// likest returns where the first sentence starts that has the most of a statement's words.
func likest(s, statement string) (start int) {
	words := strings.FieldsFunc(strings.ToLower(statement), separates)
	at, best := 0, 0
	for line := range strings.Lines(s) {
		for sentence := range strings.SplitAfterSeq(line, ". ") {
			lower, score := strings.ToLower(sentence), 0
			for _, word := range words {
				if strings.Contains(lower, word) {
					score += len(word) // long words tell more
				}
			}
			if score > best {
				start, best = at, score
			}
			at += len(sentence)
		}
	}
	return start
}

// ending returns s in at most limit characters, the first an ellipsis if any were lost.
func ending(s string, limit int) string {
	extra := utf8.RuneCountInString(s) - limit
	if extra <= 0 {
		return s
	}
	return "…" + s[len(text.Cut(s, extra+1)):]
}

// span is a stretch of an entry's text.
type span struct {
	Text string
	// Code marks what stood between backticks.
	Code bool
}

// spans splits a text at its pairs of backticks. No other Markdown is read, and
// a text whose backticks do not pair off is left as it is.
func spans(s string) []span {
	if strings.Count(s, "`")%2 == 1 || strings.Contains(s, "``") {
		return []span{{Text: s}}
	}
	var all []span
	for i, part := range strings.Split(s, "`") {
		if part != "" {
			all = append(all, span{Text: part, Code: i%2 == 1})
		}
	}
	return all
}
