package rank

import (
	"strings"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/terms"
	"github.com/mem-engine/mem/internal/text"
)

// framing lists words with which people frame a question, and which the text
// that answers it need not have.
const framing = ` actually agree agreed call called choose chose currently decide decided decision discuss discussed
 end ended exactly explain get happen happened kind know mention mentioned need now pick picked project reason remember
 said say settle settled sort talk tell thing think told type up use used uses using want wanted way work works `

// Quote returns the stretch of s, in at most limit characters and on one line,
// that has most of the query. Coverage is the share of the query that it has,
// from 0 to 1, with rare words counting for more.
func (r *Ranker) Quote(s string, limit int) (quote string, coverage float64) {
	spans := sentences(s)
	held := make([][]int, len(spans))
	for i, span := range spans {
		held[i] = r.held(span)
	}
	stakes := r.stakes()

	from, to := 0, 0 // the best run of sentences is spans[from:to+1]
	for i := range spans {
		got, size := make([]float64, len(r.clauses)), 0
		for j := i; j < len(spans); j++ {
			if size += utf8.RuneCountInString(spans[j]) + 1; size > limit && j > i {
				break
			}
			sum := 0.0
			for c, form := range held[j] {
				if form >= 0 {
					got[c] = max(got[c], stakes[c]*r.clauses[c].Forms[form].Likeness)
				}
				sum += got[c]
			}
			if sum > coverage || sum == coverage && j-i < to-from {
				from, to, coverage = i, j, sum
			}
		}
	}
	if len(spans) == 0 {
		return "", 0
	}
	// What follows a match often completes it: "Which port? 5000."
	quote = strings.Join(spans[from:to+1], " ")
	for _, next := range spans[to+1:] {
		if utf8.RuneCountInString(quote)+1+utf8.RuneCountInString(next) > limit {
			break
		}
		quote += " " + next
	}
	return r.clip(quote, limit), coverage
}

// stakes returns each clause's share of the query. They add up to 1.
func (r *Ranker) stakes() []float64 {
	stakes := make([]float64, len(r.clauses))
	known, total := 0.0, 0.0
	for _, c := range r.clauses {
		for _, m := range c.matches {
			if len(m.rows) > 0 {
				known = max(known, m.weight)
			}
		}
	}
	for i, c := range r.clauses {
		// A word that no row has would otherwise outweigh all the rest. The 1
		// keeps a word that most rows have from counting for nothing.
		stakes[i] = 1 + min(c.matches[0].weight, known)
		if strings.Contains(strings.ReplaceAll(framing, "\n", ""), " "+c.Literal+" ") {
			stakes[i] /= 4
		}
		total += stakes[i]
	}
	for i := range stakes {
		stakes[i] /= total
	}
	return stakes
}

// clip cuts a long line down to the part where the query's words begin.
func (r *Ranker) clip(line string, limit int) string {
	if utf8.RuneCountInString(line) <= limit {
		return line
	}
	before := []rune(line[:r.firstMatch(line)])
	if lead := limit / 4; len(before) > lead {
		kept := string(before[len(before)-lead:])
		line = "…" + line[len(string(before))-len(kept)+strings.IndexByte(kept, ' ')+1:]
	}
	return text.Shorten(line, limit)
}

// firstMatch returns the offset in line of the rarest clause that it has, or zero.
func (r *Ranker) firstMatch(line string) int {
	at, rarest := 0, 0.0
	for offset, term := range terms.Each(line) {
		for _, c := range r.clauses {
			if wanted := c.Forms[0].Terms; term == wanted[len(wanted)-1] && c.matches[0].weight > rarest {
				// Unspaced text is one long compound, whose terms are as typed.
				at, rarest = offset, c.matches[0].weight
				if term[0] >= utf8.RuneSelf {
					at += max(strings.Index(line[offset:], term), 0)
				}
			}
		}
	}
	return at
}

// sentences splits s at the ends of lines and sentences.
func sentences(s string) []string {
	var spans []string
	add := func(span string) {
		if span = text.Line(span); span != "" {
			spans = append(spans, span)
		}
	}
	start, previous := 0, rune(0)
	for i, r := range s {
		if r == '\n' || r == ' ' && strings.ContainsRune(".!?", previous) || strings.ContainsRune("。！？", previous) {
			add(s[start:i])
			start = i
		}
		previous = r
	}
	add(s[start:])
	return spans
}
