package chat

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/memory"
)

// finish returns the entries. A memory over its budget gives up those that the
// reply ranked last, or else its weakest, so that a full one can still take what is new.
func (d *draft) finish() []memory.Entry {
	size := func(l line) int { return utf8.RuneCountInString(l.Text) }
	d.dropEchoes()
	lines := slices.DeleteFunc(d.inOrder(), func(l line) bool { return l.Text == "" || d.Budget > 0 && size(l) > d.Budget })
	total, topics := 0, map[string]int{}
	for _, l := range lines {
		total += size(l)
		topics[l.Topic] += size(l)
	}
	for d.Budget > 0 && total > d.Budget {
		at := 0
		for i, l := range lines {
			if d.ranked || weaker(l, lines[at], topics) >= 0 {
				at = i
			}
		}
		total -= size(lines[at])
		topics[lines[at].Topic] -= size(lines[at])
		lines = slices.Delete(lines, at, at+1)
	}
	return lists.Map(lines, func(l line) memory.Entry { return l.Entry })
}

// weaker is positive if a should go before b, and zero if only their order can
// tell. The largest topic pays, so that none crowds out another. Within it go
// first the entries that this reply left alone, the least often said and then
// the oldest.
func weaker(a, b line, topics map[string]int) int {
	switch {
	case topics[a.Topic] != topics[b.Topic]:
		return cmp.Compare(topics[a.Topic], topics[b.Topic])
	case a.fresh && b.fresh:
		return 0
	case a.fresh:
		return -1
	case b.fresh:
		return 1
	case a.Topic != "":
		return 0 // Entries that were chosen from other memories are in order of worth.
	}
	return cmp.Or(cmp.Compare(max(b.Sessions, len(b.Evidence)), max(a.Sessions, len(a.Evidence))), b.Date.Compare(a.Date))
}

// inOrder returns the lines as the reply ranked them, if it did. Those that it
// did not name follow, as they were.
func (d *draft) inOrder() []line {
	if !d.ranked {
		return d.lines
	}
	rest := slices.Clone(d.lines)
	var first []line
	for _, at := range d.named {
		first, rest[at] = append(first, rest[at]), line{}
	}
	return append(first, rest...)
}

// dropEchoes keeps one of two lines that come from different memories and have
// nearly the same words. They either repeat or contradict each other, so the
// later stays. A rule of the user's is never the one to go.
func (d *draft) dropEchoes() {
	words := make([]map[string]bool, len(d.lines))
	for i, l := range d.lines {
		words[i] = wordsOf(l.Text)
		for j, earlier := range d.lines[:i] {
			if !l.fresh || earlier.Text == "" || earlier.Topic == l.Topic || !nearlySame(words[i], words[j]) {
				continue
			}
			if l.Topic == memory.QueryRules || earlier.Topic != memory.QueryRules && l.Date.After(earlier.Date) {
				d.lines[j] = l
			}
			d.lines[i] = line{}
			break
		}
	}
}

// nearlySame reports whether one set of words holds all of the other, and few more.
func nearlySame(a, b map[string]bool) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	for word := range a {
		if !b[word] {
			return false
		}
	}
	return len(a) >= 3 && 4*len(a) >= 3*len(b)
}
