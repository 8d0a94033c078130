package meaning

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/mem-engine/mem/internal/prose"
)

const (
	// longestWord is in bytes. What is longer is more likely to be encoded data.
	longestWord = 32
	// stretch is how many words in a row may stand in for those of a query. It is about a sentence.
	stretch = 12
	// synonym is the closeness at which one word is as good as another.
	synonym = 0.65
)

// wordsOf yields those words of a text that are worth a vector of their own, in
// lower case. An identifier gives its parts.
func wordsOf(text string) iter.Seq[string] {
	apart := func(r rune) bool { return !prose.IsAlphanumeric(r) || prose.IsUnspaced(r) }
	return func(yield func(string) bool) {
		for run := range strings.FieldsFuncSeq(text, apart) {
			if len(run) > longestWord || strings.ContainsFunc(run, unicode.IsDigit) {
				continue
			}
			var parts []string
			if strings.ContainsFunc(run[1:], unicode.IsUpper) {
				parts = prose.Parts(run)
			}
			if parts == nil {
				parts = []string{run}
			}
			for _, part := range parts {
				if word := strings.ToLower(part); len(word) > 1 && !prose.IsFunctionWord(word) && !yield(word) {
					return
				}
			}
		}
	}
}

// likeness says how well a word stands in for each of a query's, from 0 to 1.
type likeness [mostWords]float32

// thesaurus compares the words of a history with those of one query. It is safe for concurrent use.
type thesaurus struct {
	model model
	// asked are the query's plain words, and vectors has theirs.
	asked   []string
	vectors []vector
	// known has the vectors of the history's words, by their sums.
	known map[uint64]vector

	mu       sync.Mutex
	compared map[uint64]*likeness
}

// ask adds a word of the query, unless it is an identifier, a number or the like, for which nothing can stand in.
func (t *thesaurus) ask(word string, v vector) {
	if slices.Contains(slices.Collect(wordsOf(word)), word) {
		t.asked, t.vectors, t.known[sumOf(word)] = append(t.asked, word), append(t.vectors, v), v
	}
}

// lookUp returns the likeness of each word of a text that has a vector.
func (t *thesaurus) lookUp(text string) (found []*likeness) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for word := range wordsOf(text) {
		sum := sumOf(word)
		if t.compared[sum] == nil && t.known[sum] != nil {
			var like likeness
			for i, v := range t.vectors {
				like[i] = min(max(t.model.closeness(v, t.known[sum])-related, 0)/(synonym-related), 1)
			}
			t.compared[sum] = &like
		}
		if like := t.compared[sum]; like != nil {
			found = append(found, like)
		}
	}
	return found
}

// Paraphrase returns the share of the query that one stretch of a text has, in the
// same words or in others like them. stakes are the words' shares of the query,
// and shares what each adds to the text's coverage.
func (q *Query) Paraphrase(text string, words []string, stakes, shares []float64) float64 {
	var weights likeness
	var literal float64
	for i, word := range words {
		if at := slices.Index(q.thesaurus.asked, word); at >= 0 {
			weights[at] = float32(stakes[i])
		} else {
			literal += shares[i]
		}
	}
	var best float32
	found := q.thesaurus.lookUp(text)
	for from := range max(len(found)-stretch, 0) + 1 {
		var sum float32
		for i := range q.thesaurus.asked {
			var closest float32
			for _, like := range found[from:min(from+stretch, len(found))] {
				if like[i] > closest {
					closest = like[i]
				}
			}
			sum += weights[i] * closest
		}
		best = max(best, sum)
	}
	return literal + float64(best)
}
