package compact

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/own"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
)

// The most that is loaded of a tool's output in a recent turn.
const (
	outputLines = 50
	outputBytes = 8 << 10
)

var tag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<([/|!?｜]?[|｜\pL_][^<>]*|!--[^<>]*)>`) })

// neutralise turns tags and mem's markers into look-alikes of the same length,
// so that a summary can neither close what it is put in nor pose as a role.
func neutralise(s string) string {
	for strings.Contains(s, "<") { // mending one tag can complete another around it
		mended := tag().ReplaceAllString(s, "‹$1›")
		if mended == s {
			break
		}
		s = mended
	}
	return own.Defuse(s)
}

// prose returns a model's reply as the entries of a memory: one, or none if it
// is blank. It is cut last, since a tag or a secret that is cut in two is not recognised.
func (s *session) prose(reply string, budget int) []memory.Entry {
	reply = text.Cut(strings.TrimSpace(neutralise(s.scrub(text.Printable(reply)))), budget)
	if reply == "" {
		return nil
	}
	return []memory.Entry{{Text: reply}}
}

// verbatim returns the texts that are not blank, changed only where they hold a
// secret or one of mem's markers.
func (s *session) verbatim(texts []string) []string {
	var kept []string
	for _, t := range texts {
		if strings.TrimSpace(t) != "" {
			kept = append(kept, own.Defuse(s.scrub(t)))
		}
	}
	return kept
}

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
