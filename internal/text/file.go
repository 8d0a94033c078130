package text

import "strings"

// PrintableFile is like [Printable], but leaves Windows line endings as they are.
func PrintableFile(s string) string {
	lines := strings.Split(s, "\r\n")
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	return strings.Join(lines, "\r\n")
}
