// Package redact takes secrets out of text before it is stored or sent to a model.
//
// A secret is known by its own shape (tokens.go, pem.go) or by what stands
// next to it (named.go, lists.go, context.go, commands.go). Each rule is tied to a literal and runs
// only where that literal occurs, so text is read in one pass.
package redact

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// marker opens what is left in place of a secret.
const marker = "[redacted:"

// Text returns s with each secret replaced by "[redacted:KIND]". If there is
// none it returns s itself and allocates nothing. It is idempotent, takes time
// linear in the length of s, and is safe for concurrent use.
//
// Redact before cutting: half a secret may no longer look like one.
func Text(s string) string {
	// A replacement changes what its neighbours stand next to, so look again.
	for range maxPasses {
		spans := scan(s)
		if len(spans) == 0 {
			break
		}
		s = replace(s, spans)
	}
	return s
}

// Marked reports whether a secret was taken out of s.
func Marked(s string) bool { return strings.Contains(s, marker) }

// maxPasses keeps the time linear even for text built to reveal one secret a pass.
const maxPasses = 8

// span is the place of a secret. The zero value means that none was found.
type span struct {
	start, end int
	kind       string
	// listed says that more secrets may follow it, as after "the keys are".
	listed bool
}

// rule finds one shape of secret.
type rule struct {
	// literal has at least three bytes, and matches in either case.
	literal string
	// find is given the bounds of an occurrence of the literal. When it finds
	// nothing, it must have done a bounded amount of work.
	find func(s string, start, end int) span
}

// ruleIndex finds the rules whose literal may begin with three given bytes.
type ruleIndex struct {
	slots   [1 << slotBits]uint8 // an index into buckets, of which the first is empty
	buckets [][]rule
}

const slotBits = 14

// slot hashes the low three bytes of window, ignoring the case of letters.
func slot(window uint32) uint32 {
	return (window<<8 | 0x20202000) * 0x9E3779B1 >> (32 - slotBits)
}

var rules = sync.OnceValue(func() *ruleIndex {
	index := &ruleIndex{buckets: make([][]rule, 1)}
	for _, r := range slices.Concat(tokenRules(), pemRules(), namedRules(), contextRules(), commandRules()) {
		bucket := &index.slots[slot(uint32(r.literal[0])<<16|uint32(r.literal[1])<<8|uint32(r.literal[2]))]
		if *bucket == 0 {
			*bucket = uint8(len(index.buckets))
			index.buckets = append(index.buckets, nil)
		}
		index.buckets[*bucket] = append(index.buckets[*bucket], r)
	}
	return index
})

// next returns the first place at or after from where a literal may begin, and
// the rules to try there. It returns len(s) if there is none.
func (x *ruleIndex) next(s string, from int) (int, []rule) {
	if from+3 > len(s) {
		return len(s), nil
	}
	window := uint32(s[from])<<8 | uint32(s[from+1])
	for i := from + 2; i < len(s); i++ {
		window = window<<8 | uint32(s[i])
		if bucket := x.slots[slot(window)]; bucket != 0 {
			return i - 2, x.buckets[bucket]
		}
	}
	return len(s), nil
}

// scan returns the secrets in s. They may overlap, and are not in order.
func scan(s string) []span {
	var spans []span
	var last span
	index := rules()
	for at, candidates := index.next(s, 0); at < len(s); at, candidates = index.next(s, at+1) {
		// A rule may run at the very start of a secret, to name it more exactly.
		if last.start < at && at < last.end {
			at = last.end - 1
			continue
		}
		for _, r := range candidates {
			if !hasPrefixFold(s[at:], r.literal) {
				continue
			}
			if found := r.find(s, at, at+len(r.literal)); found.end > found.start && !inMarker(s, at) {
				for ; found.end > 0; found = found.next(s) {
					spans, last = append(spans, found), found
				}
				break
			}
		}
	}
	return spans
}

// inMarker reports whether s[at] is in the kind of an earlier replacement.
func inMarker(s string, at int) bool {
	return strings.HasSuffix(s[:skipBack(s, at, lower|dash, 32)], marker)
}

// replace puts a marker in place of each span, and of each group that overlaps.
// Of spans that start together, the one found last gives the kind.
func replace(s string, spans []span) string {
	slices.Reverse(spans)
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	out.Grow(len(s))
	done := 0
	for _, secret := range spans {
		if secret.start >= done {
			out.WriteString(s[done:secret.start])
			out.WriteString(marker + secret.kind + "]")
		}
		done = max(done, secret.end)
	}
	out.WriteString(s[done:])
	return out.String()
}
