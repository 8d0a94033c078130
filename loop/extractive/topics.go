package extractive

import (
	"math"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

const (
	// topicMessages is how many of a user's last messages make up a session's topic.
	topicMessages = 4
	// topicSentences is how much of a message is read for its topic.
	topicSentences = 12
	// termBuckets is the size of the table that counts terms. Terms that collide share a count.
	termBuckets = 2048
	// topicTerms is how many of the rarest terms it takes to be wholly on topic.
	topicTerms = 3
)

// topics tells how far a sentence is about what the user has been asking. An
// agent says a great deal; what the user raised is what they would want kept.
type topics struct {
	// Counts holds, for each bucket of terms, the messages that had one.
	Counts   []int `json:",omitempty"`
	Messages int
	Recent   threads[[]prose.Terms]
}

// note takes in a user's message.
func (t *topics) note(message []prose.Passage, row *memory.Row) {
	var terms prose.Terms
	for _, p := range message[:min(len(message), topicSentences)] {
		terms = terms.With(p.TermsWithParts())
	}
	if len(terms) <= prose.FewestTerms {
		return
	}
	if len(t.Counts) != termBuckets {
		t.Counts = make([]int, termBuckets)
	}
	t.Messages++
	for _, term := range terms {
		t.Counts[term%termBuckets]++
	}
	recent := t.Recent.of(row)
	*recent = lastOf(append(*recent, terms), topicMessages)
}

// relevance is from 0 to 1. A term counts for more the fewer messages have it.
func (t *topics) relevance(terms prose.Terms, row *memory.Row) float64 {
	recent, sum := *t.Recent.of(row), 0.0
	for _, term := range terms {
		for _, asked := range recent {
			if asked.Has(term) {
				all := float64(1 + t.Messages)
				sum += math.Log(all/float64(t.Counts[term%termBuckets])) / math.Log(all)
				break
			}
		}
	}
	return max(0, min(1, sum/topicTerms))
}
