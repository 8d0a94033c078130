package prose

import (
	"strings"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/text"
)

// Split cuts a paragraph into the texts of its sentences. There is at least one.
func Split(paragraph string) []string {
	var out []string
	start, inCode, inQuote, depth := 0, false, false, 0
	quotesPair := strings.Count(paragraph, `"`)%2 == 0
	for i, r := range paragraph {
		if 'a' <= r && r <= 'z' || r == ' ' {
			continue
		}
		end := 0
		switch r {
		case '`':
			inCode = !inCode
		case '"':
			inQuote = quotesPair && !inQuote
		case '(':
			if strings.IndexByte(paragraph[i:min(len(paragraph), i+200)], ')') > 0 {
				depth++
			}
		case ')':
			depth = max(0, depth-1)
		case '。', '！', '？':
			end = i + utf8.RuneLen(r)
		case '.', '!', '?':
			if strings.HasPrefix(paragraph[i+1:], " ") && !isAbbreviation(paragraph[start:i]) {
				end = i + 1
			}
		}
		if end > 0 && !inCode && !inQuote && depth == 0 {
			out = append(out, unbracket(paragraph[start:end]))
			start = end
		}
	}
	if rest := unbracket(paragraph[start:]); rest != "" || len(out) == 0 {
		out = append(out, rest)
	}
	return out
}

// Sentences returns the sentences of each line of a text, whether or not it is prose.
func Sentences(s string) []string {
	var all []string
	for line := range strings.Lines(s) {
		if line = text.Line(line); line != "" {
			all = append(all, Split(line)...)
		}
	}
	return all
}

// unbracket trims a sentence, and takes it out of brackets that hold all of it.
func unbracket(s string) string {
	s = strings.TrimSpace(s)
	if strings.HasPrefix(s, "(") && strings.IndexByte(s, ')') == len(s)-1 {
		return s[1 : len(s)-1]
	}
	return s
}

// isAbbreviation reports whether a full stop after s would not end a sentence.
func isAbbreviation(s string) bool {
	switch word := s[strings.LastIndexAny(s, " (")+1:]; word {
	case "e.g", "i.e", "vs", "cf", "Mr", "Mrs", "Dr", "approx", "":
		return true
	default:
		return len(word) == 1 && isDigits(word) && (len(s) == 1 || strings.HasSuffix(s, ": "+word))
	}
}
