package viewer

import (
	"strings"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/search"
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
// failing that around the stretch that is most like it.
func citedExcerpt(s, statement string) excerpt {
	s = strings.TrimSpace(s)
	from, to := quoted(s, statement)
	if from == to {
		if whole := opening(s, 2*marginChars); !whole.Cut {
			return whole
		}
		from, _ = quoted(s, search.Among(statement, []string{s}).Quote(s, marginChars))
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
	have, want := prose.LowerLettersOf(s), prose.LowerLettersOf(statement).Text
	if at := strings.Index(have.Text, want); at >= 0 && want != "" {
		return have.Place(at, at+len(want))
	}
	if parts := spans(statement); len(parts) > 0 && parts[0].Code {
		return quoted(s, parts[0].Text)
	}
	return 0, 0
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
