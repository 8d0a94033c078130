package sieve

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/log"
)

// span is where a piece of a text starts and ends, in bytes.
type span = [2]int

// cut stands for what an excerpt leaves out.
const cut = "…"

// gap is as long as a cut, with its spaces.
const gap = " . "

// Text returns what an excerpt keeps of its row's text, on one line.
func Text(text string, e log.Excerpt) string {
	var parts []string
	end := 0
	for _, s := range e.Spans {
		start := min(max(s[0], end), len(text))
		if len(parts) > 0 && hasWords(text[end:start]) {
			parts = append(parts, cut)
		}
		end = min(max(s[1], start), len(text))
		parts = append(parts, strings.Fields(strings.ReplaceAll(text[start:end], "**", ""))...)
	}
	if hasWords(text[end:]) {
		parts = append(parts, cut)
	}
	return strings.Join(parts, " ")
}

// Bytes returns about how long an excerpt's text is.
func Bytes(e log.Excerpt) (size int) {
	for _, s := range e.Spans {
		size += s[1] - s[0] + len(gap)
	}
	return size
}

func hasWords(text string) bool { return strings.ContainsFunc(text, prose.IsAlphanumeric) }

// joined returns the spans in order, with those that overlap made one.
func joined(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a[0], b[0]) })
	var all []span
	for _, s := range spans {
		if last := len(all) - 1; last >= 0 && s[0] <= all[last][1] {
			all[last][1] = max(all[last][1], s[1])
		} else {
			all = append(all, s)
		}
	}
	return all
}

// shortened returns the start of a span, of at most the given characters and ending between words if it can.
func shortened(text string, s span, chars int) span {
	for at := range text[s[0]:s[1]] {
		if chars--; chars < 0 {
			if space := strings.LastIndexByte(text[s[0]:s[0]+at], ' '); space > at/2 {
				at = space
			}
			return span{s[0], s[0] + at}
		}
	}
	return s
}

// locator finds sentences in the text that they were parsed from. They have lost
// its markup, so it compares only letters and digits.
type locator struct {
	text    string
	letters prose.Letters
	// next is where in letters the last sentence ended.
	next int
}

func newLocator(text string) *locator { return &locator{text: text, letters: prose.LettersOf(text)} }

// find returns the place of the next sentence, with the marks that cling to it.
// It is empty if the sentence is not there.
func (l *locator) find(sentence string) span {
	// A link's address may be gone from the middle, so the two ends are enough.
	const head, tail = 12, 5
	want, rest := prose.LettersOf(sentence).Text, l.letters.Text[l.next:]
	start, length := strings.Index(rest, want), len(want)
	if start < 0 && len(want) > head {
		if start = strings.Index(rest, want[:head]); start >= 0 {
			length = min(len(want), len(rest)-start)
			if end := strings.Index(rest[start+length-tail:], want[len(want)-tail:]); end >= 0 && end < 4*len(want) {
				length += end
			}
		}
	}
	if start < 0 || want == "" {
		return span{}
	}
	start += l.next
	l.next = start + length
	from, to := l.letters.Place(start, l.next)
	clings := func(r rune) bool { return !prose.IsAlphanumeric(r) && !unicode.IsSpace(r) && r != '(' && r != '「' }
	opens := func(r rune) bool { return r < utf8.RuneSelf && clings(r) || r == '(' || r == '「' }
	after := strings.TrimPrefix(l.text[to:], "()")
	return span{len(strings.TrimRightFunc(l.text[:from], opens)), len(l.text) - len(strings.TrimLeftFunc(after, clings))}
}

// findAnswer is like find, for a question that the parser has joined to its answer.
func (l *locator) findAnswer(sentence string) span {
	question, answer, joined := strings.Cut(sentence, " → ")
	first := l.find(question)
	if joined && first != (span{}) {
		first[1] = max(first[1], l.find(answer)[1])
	}
	return first
}
