package search

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/text"
)

// Coverage returns the share of the query that a text has, from 0 to 1, with
// rare words counting for more.
func (r *Ranker) Coverage(s string) float64 {
	sum := 0.0
	for _, share := range r.Shares(s) {
		sum += share
	}
	return sum
}

// Words returns the words, identifiers and paths that the query goes by, in lower case.
func (r *Ranker) Words() []string {
	return lists.Map(r.clauses, func(c Clause) string { return c.Literal })
}

// Shares returns what each of [Ranker.Words] adds to a text's coverage.
func (r *Ranker) Shares(s string) []float64 { return r.sharesOf(r.held(s)) }

// RowShares is like Shares for the text of row number n, which it need not read.
func (r *Ranker) RowShares(n int64) []float64 {
	return r.sharesOf(r.bestForms(func(form Form) bool {
		_, found := slices.BinarySearchFunc(form.rows, n, func(key Key, n int64) int { return cmp.Compare(key.Row(), n) })
		return found
	}))
}

func (r *Ranker) sharesOf(forms []Form) []float64 {
	shares := make([]float64, len(r.clauses))
	for i, form := range forms {
		shares[i] = r.clauses[i].stake * form.Likeness
	}
	return shares
}

// setStakes gives each clause its share of the query. They add up to 1.
func (r *Ranker) setStakes() {
	known, total := 0.0, 0.0
	for _, c := range r.clauses {
		for _, form := range c.Forms {
			if len(form.rows) > 0 {
				known = max(known, form.weight)
			}
		}
	}
	for i := range r.clauses {
		// A word that no row has would otherwise outweigh all the rest. The 1
		// keeps a word that most rows have from counting for nothing.
		c := &r.clauses[i]
		c.stake = 1 + min(c.Forms[0].weight, known)
		if prose.FramesQuestion(c.Literal) {
			c.stake /= 4
		} else if c.Unspaced && (prose.HasParticle(c.Literal) || r.straddles(*c)) {
			c.stake /= 8
		}
		total += c.stake
	}
	for i := range r.clauses {
		r.clauses[i].stake /= total
	}
}

// straddles reports whether two unspaced characters are the end of one word
// and the start of another: no row has the pair, but one is in a pair that some row has.
func (r *Ranker) straddles(pair Clause) bool {
	return len(pair.Forms[0].rows) == 0 && slices.ContainsFunc(r.clauses, func(c Clause) bool {
		return c.Unspaced && len(c.Forms[0].rows) > 0 && strings.ContainsAny(c.Literal, pair.Literal)
	})
}

// Quote returns the stretch of s that has most of the query, on one line of at
// most limit characters.
func (r *Ranker) Quote(s string, limit int) string {
	var spans []sentence
	for paragraph := range strings.SplitSeq(strings.ReplaceAll(s, "\r", ""), "\n\n") {
		for i, said := range prose.Sentences(paragraph) {
			spans = append(spans, sentence{said, i == 0})
		}
	}
	if len(spans) == 0 {
		return ""
	}
	from, to := r.bestRun(spans, limit)
	quote := spans[from].text
	for i := from + 1; i < len(spans); i++ {
		// What follows a match often completes it: "Which port? 5000."
		size := utf8.RuneCountInString(quote)
		complete := spans[i].opensParagraph && size > limit/4 && !strings.HasSuffix(quote, ":")
		if i > to && (complete || size+1+utf8.RuneCountInString(spans[i].text) > limit) {
			break
		}
		quote += " " + spans[i].text
	}
	return r.clip(quote, limit)
}

// bestRun returns the first and last of the fewest sentences that fit the limit
// and have most of the query.
func (r *Ranker) bestRun(spans []sentence, limit int) (from, to int) {
	shares := make([][]float64, len(spans))
	for i, span := range spans {
		if r.Empty() && strings.Contains(normal(span.text), r.query) {
			return i, i
		}
		shares[i] = r.Shares(span.text)
	}
	best := 0.0
	for i := range spans {
		got, size := make([]float64, len(r.clauses)), -1
		for j := i; j < len(spans); j++ {
			if size += 1 + utf8.RuneCountInString(spans[j].text); size > limit && j > i {
				break
			}
			sum := 0.0
			for c, share := range shares[j] {
				got[c] = max(got[c], share)
				sum += got[c]
			}
			if sum > best || sum == best && j-i < to-from {
				from, to, best = i, j, sum
			}
		}
	}
	return from, to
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
	for offset, term := range Terms(line) {
		for _, c := range r.clauses {
			if wanted := c.Forms[0].Terms; term == wanted[len(wanted)-1] && c.Forms[0].weight > rarest {
				// Unspaced text is one long compound, whose terms are as typed.
				at, rarest = offset, c.Forms[0].weight
				if term[0] >= utf8.RuneSelf {
					at += max(strings.Index(line[offset:], term), 0)
				}
			}
		}
	}
	return at
}

type sentence struct {
	text           string
	opensParagraph bool
}
