// Package forgotten recognises texts that the user has had erased, without
// holding them. Case and the amount of white space do not matter.
package forgotten

import (
	"crypto/rand"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

// Placeholder is what [Marks.Scrub] leaves in place of a text.
const Placeholder = "[forgotten]"

// Marks are the salted hashes by which forgotten texts are recognised. It is safe for concurrent use.
type Marks []log.Mark

// Of returns the marks of all the tombstones.
func Of(tombstones []log.Tombstone) Marks {
	return lists.FlatMap(tombstones, func(t log.Tombstone) []log.Mark { return t.Marks })
}

// New returns the marks of text, one for each way that it can be spelt. A blank text has none.
func New(text string) Marks {
	text = strings.TrimSpace(text)
	if text == "" {
		return nil
	}
	var marks Marks
	seen := map[string]bool{}
	for _, spelling := range spellings(text) {
		normalized := normalize(spelling, nil)
		if seen[string(normalized)] {
			continue
		}
		seen[string(normalized)] = true
		var hash uint64
		for _, c := range normalized {
			hash = hash*base + uint64(c)
		}
		m := log.Mark{Length: len(normalized), Check: check(hash), Salt: rand.Text()}
		m.Digest = digest(m, normalized)
		marks = append(marks, m)
	}
	return marks
}

// In reports whether any of the texts holds one that is marked.
func (ms Marks) In(texts ...string) bool {
	if len(ms) == 0 {
		return false
	}
	return slices.ContainsFunc(texts, func(text string) bool {
		normalized := normalize(text, nil)
		return slices.ContainsFunc(ms, func(m log.Mark) bool { return index(m, normalized, 0) >= 0 })
	})
}

// Scrub returns text with [Placeholder] in place of every marked text.
func (ms Marks) Scrub(text string) string {
	if !ms.In(text) {
		return text
	}
	var origins []int
	normalized := normalize(text, &origins)
	hidden := make([]bool, len(text))
	for _, m := range ms {
		for at := index(m, normalized, 0); at >= 0; at = index(m, normalized, at+m.Length) {
			for i := origins[at]; i < origins[at+m.Length]; i++ {
				hidden[i] = true
			}
		}
	}
	var out strings.Builder
	for i := range len(text) {
		if !hidden[i] {
			out.WriteByte(text[i])
		} else if i == 0 || !hidden[i-1] {
			out.WriteString(Placeholder)
		}
	}
	// The marked text may be a part of the placeholder, or end in one.
	if ms.In(out.String()) {
		return "…"
	}
	return out.String()
}

// base is that of the rolling hash, which is a polynomial modulo 2⁶⁴.
const base = 0x9E3779B97F4A7C15

func check(hash uint64) uint32 { return uint32(hash * base >> 48) }

func digest(m log.Mark, normalized []byte) memory.SHA {
	return memory.Digest("mem/forgotten/1", m.Salt, string(normalized))
}

// index returns where the marked text first occurs in normalized at or after from, or -1.
func index(m log.Mark, normalized []byte, from int) int {
	if m.Length < 1 || m.Length > len(normalized)-from {
		return -1
	}
	hash, weight := uint64(0), uint64(1)
	for _, c := range normalized[from : from+m.Length] {
		hash, weight = hash*base+uint64(c), weight*base
	}
	for start, end := from, from+m.Length; ; start, end = start+1, end+1 {
		if check(hash) == m.Check && digest(m, normalized[start:end]) == m.Digest {
			return start
		}
		if end == len(normalized) {
			return -1
		}
		hash = hash*base + uint64(normalized[end]) - weight*uint64(normalized[start])
	}
}

// normalize returns text in lower case, with each run of white space made one space.
// If origins is not nil it gets the place in text of each byte, and of the end.
func normalize(text string, origins *[]int) []byte {
	normalized := make([]byte, 0, len(text))
	for i, r := range text {
		if !unicode.IsSpace(r) {
			// By way of upper case, since σ and ς, or i and ı, have one capital.
			normalized = utf8.AppendRune(normalized, unicode.ToLower(unicode.ToUpper(r)))
		} else if len(normalized) == 0 || normalized[len(normalized)-1] != ' ' {
			normalized = append(normalized, ' ')
		}
		for origins != nil && len(*origins) < len(normalized) {
			*origins = append(*origins, i)
		}
	}
	if origins != nil {
		*origins = append(*origins, len(text))
	}
	return normalized
}
