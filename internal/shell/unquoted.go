package shell

import "strings"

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
