package compact

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// The most that is loaded of a tool's output in a recent turn.
const (
	outputLines = 50
	outputBytes = 8 << 10
)

// cutOutput bounds a tool's output in lines and in bytes, keeping its start and its end.
func cutOutput(s string) string {
	const tail = outputLines / 4
	if n := strings.Count(strings.TrimSuffix(s, "\n"), "\n") + 1; n > outputLines {
		lines := strings.Split(strings.TrimSuffix(s, "\n"), "\n")
		head := outputLines - tail - 1
		s = fmt.Sprintf("%s\n[… %d lines cut …]\n%s", strings.Join(lines[:head], "\n"), n-head-tail, strings.Join(lines[n-tail:], "\n"))
	}
	return cutMiddle(s, outputBytes)
}

// cutMiddle returns s in at most limit bytes, which must leave room for a mark.
func cutMiddle(s string, limit int) string {
	const mark = " [… cut …] "
	if len(s) <= limit {
		return s
	}
	limit -= len(mark)
	head, tail := limit*3/4, len(s)-limit/4
	for head > 0 && !utf8.RuneStart(s[head]) {
		head--
	}
	for tail < len(s) && !utf8.RuneStart(s[tail]) {
		tail++
	}
	return s[:head] + mark + s[tail:]
}
