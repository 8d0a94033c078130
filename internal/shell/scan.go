package shell

import "strings"

type tokenKind int

const (
	word     tokenKind = iota // as written, quotes included
	operator                  // && || | ; & or a newline
	document                  // the body of a here-document
)

type token struct {
	kind tokenKind
	text string
}

// scan cuts a line into tokens. An unclosed quote runs to the end of the line.
func scan(line string) []token {
	var tokens []token
	pending := -1 // where the line's here-document was announced
	for i := 0; i < len(line); {
		rest := line[i:]
		switch c := line[i]; {
		case c == ' ' || c == '\t' || c == '\r' || c == '(' || c == ')':
			i++
		case strings.HasPrefix(rest, "\\\n"):
			i += 2
		case c == '#':
			comment, _, _ := strings.Cut(rest, "\n")
			i += len(comment)
		case c == '\n' && pending >= 0 && !strings.Contains(line[pending:i], "\n"):
			body, length := hereDocument(line[pending:])
			tokens = append(tokens, token{document, body}, token{operator, "\n"})
			i, pending = pending+length, -1
		case strings.HasPrefix(rest, "&&") || strings.HasPrefix(rest, "||"):
			tokens = append(tokens, token{operator, rest[:2]})
			i += 2
		case c == '\n' || c == ';' || c == '|' || c == '&' && !strings.HasPrefix(rest, "&>"):
			tokens = append(tokens, token{operator, rest[:1]})
			i++
		default:
			if strings.HasPrefix(rest, "<<") && !strings.HasPrefix(rest, "<<<") {
				pending = i
			}
			length := wordLength(rest)
			tokens = append(tokens, token{word, rest[:length]})
			i += length
		}
	}
	return tokens
}

// wordLength returns the bytes in the word that starts s, which is at least one.
func wordLength(s string) int {
	var quote byte
	depth := 0 // of $( )
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case quote == '\'':
			if c == quote {
				quote = 0
			}
		case c == '\\':
			i++
		case c == '$' && strings.HasPrefix(s[i:], "$("):
			depth++
			i++
		case depth > 0 && strings.HasPrefix(s[i:], "<<"):
			_, length := hereDocument(s[i:])
			i += length - 1
		case depth > 0:
			if c == ')' {
				depth--
			}
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '\'' || c == '"' || c == '`':
			quote = c
		case i > 0 && strings.IndexByte(" \t\r\n;|)", c) >= 0, i > 0 && c == '&' && s[i-1] != '>':
			return i
		}
	}
	return len(s)
}

// hereDocument reads the here-document that s announces with its leading <<. It
// returns the body, and the bytes of s up to the end of the closing line.
func hereDocument(s string) (body string, length int) {
	first, rest, found := strings.Cut(s, "\n")
	names := strings.Fields(strings.TrimLeft(first, "<-"))
	if !found || len(names) == 0 {
		return "", min(len(s), len(first)+1)
	}
	end, read := strings.Trim(names[0], `'"\`), 0
	for line := range strings.Lines(rest) {
		if strings.TrimSpace(line) == end {
			return rest[:read], len(first) + 1 + read + len(line)
		}
		read += len(line)
	}
	return rest, len(s)
}

// Unquoted returns the words that each program of a line is given, as far as the line on which a
// here-document starts. Unlike [Parse], it has the later commands of a pipeline and the substituted ones.
func Unquoted(line string) [][]string {
	var (
		all     [][]string
		words   []string
		word    []byte
		quote   byte
		heredoc bool
	)
	const longest = 64 << 10 // more than anyone writes without a here-document
	line = line[:min(len(line), longest)] + "\n"
	for i := 0; i < len(line); i++ {
		c := line[i]
		switch {
		case c == '\\' && quote != '\'' && i+2 < len(line):
			if i++; line[i] != '\n' {
				word = append(word, line[i])
			}
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != 0 || strings.IndexByte(" \t\n;|&()`", c) < 0:
			heredoc = heredoc || strings.HasPrefix(line[i:], "<<")
			word = append(word, c)
		default:
			if len(word) > 0 {
				words, word = append(words, string(word)), word[:0]
			}
			if c != ' ' && c != '\t' && len(words) > 0 {
				all, words = append(all, words), nil
			}
			if c == '\n' && heredoc {
				return all
			}
		}
	}
	return all
}
