package sieve

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

// Chunks returns what passes for a default query, in chunks of up to the given
// characters. A session's excerpts stay together, in order. standing is the
// query's memory: whatever may overturn one of its entries passes too.
func (s *Sieve) Chunks(queryID string, standing []memory.Entry, chunkChars int) [][]log.Excerpt {
	class := classes[queryID]
	picks := append(s.overturning(standing, class), s.pass()[class]...)
	chunks := s.layOut(picks, class, chunkChars)
	if n := len(chunks); n > 1 && charsOf(chunks[n-1]) < chunkChars/2 {
		// A call has its price, so the weakest picks give way rather than make one more that is half empty.
		for keep := len(picks) * 39 / 40; 2*keep > len(picks) && len(chunks) == n; keep = keep * 39 / 40 {
			sure := slices.DeleteFunc(slices.Clone(picks[keep:]), func(p pick) bool { return !p.sure })
			if fewer := s.layOut(slices.Concat(picks[:keep], sure), class, chunkChars); len(fewer) < n {
				chunks = fewer
			}
		}
	}
	excerpts := make([][]log.Excerpt, len(chunks))
	for i, c := range chunks {
		for _, e := range c {
			excerpts[i] = append(excerpts[i], log.Excerpt{Row: e.row, Spans: e.spans, Repeats: e.repeats})
		}
	}
	return excerpts
}

// overturning returns, for each entry, the last word on what it is about.
func (s *Sieve) overturning(standing []memory.Entry, class prose.Class) (picks []pick) {
	for _, entry := range standing {
		one := s.lastWord(prose.Parse(entry.Text).TermsWithParts(), func(one *sentence) bool {
			if class == prose.Rule {
				return one.voice == prose.User
			}
			return one.revises || one.voice == prose.User || class == prose.OpenWork
		})
		if one != nil && one.span != (span{}) {
			picks = append(picks, pick{message: one.message, span: shortened(one.text, one.span, longestSentence), sure: true})
		}
	}
	return picks
}

// excerpt is the pieces of one message that are sent as one item.
type excerpt struct {
	*message
	spans   []span
	repeats int
}

// layOut returns the picks and their context as excerpts, divided into chunks.
func (s *Sieve) layOut(picks []pick, class prose.Class, chunkChars int) (chunks [][]excerpt) {
	var all []pick
	for _, p := range picks {
		all = append(append(all, p), s.contextOf(p, class)...)
	}
	// A session's place is that of the last that is sent of it, so that a later word comes later.
	ends := map[string]int{}
	for _, p := range all {
		ends[p.session] = max(ends[p.session], p.place)
	}
	slices.SortStableFunc(all, func(a, b pick) int {
		return cmp.Or(ends[a.session]-ends[b.session], a.place-b.place, a.span[0]-b.span[0], b.span[1]-a.span[1])
	})

	var chunk []excerpt
	for len(all) > 0 {
		n := 1
		for n < len(all) && all[n].session == all[0].session {
			n++
		}
		session := excerptsOf(all[:n])
		all = all[n:]
		// A chunk ends inside a session only if the session would leave much of it empty.
		if size := charsOf(chunk); size > chunkChars*3/4 && size+charsOf(session) > chunkChars {
			chunks, chunk = append(chunks, chunk), nil
		}
		size := charsOf(chunk)
		for _, e := range session {
			if len(chunk) > 0 && size+e.chars() > chunkChars {
				chunks, chunk, size = append(chunks, chunk), nil, 0
			}
			chunk, size = append(chunk, e), size+e.chars()
		}
	}
	if len(chunk) > 0 {
		chunks = append(chunks, chunk)
	}
	return chunks
}

// excerptsOf joins the picks of each message, which are in order. What is repeated
// stays apart from the rest, so that its count is not taken for theirs.
func excerptsOf(picks []pick) (excerpts []excerpt) {
	for _, p := range picks {
		if last := len(excerpts) - 1; last >= 0 && excerpts[last].message == p.message {
			e := &excerpts[last]
			if overlaps := p.span[0] < e.spans[len(e.spans)-1][1]; overlaps || e.repeats == p.repeats {
				e.spans, e.repeats = joined(append(e.spans, p.span)), max(e.repeats, p.repeats)
				continue
			}
		}
		excerpts = append(excerpts, excerpt{p.message, []span{p.span}, p.repeats})
	}
	return excerpts
}

func (e excerpt) chars() (chars int) {
	for _, s := range e.spans {
		chars += utf8.RuneCountInString(e.text[s[0]:s[1]]) + len(gap)
	}
	return chars
}

func charsOf(excerpts []excerpt) (chars int) {
	for _, e := range excerpts {
		chars += e.chars()
	}
	return chars
}
