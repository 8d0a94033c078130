package search

import (
	"strings"
	"sync"
	"sync/atomic"
)

// maxVocabulary bounds the compounds, words and terms that a vocabulary remembers.
const maxVocabulary = 1 << 17

// vocabulary remembers the terms of the compounds seen so far. Most compounds
// recur, and a lookup costs a small part of an analysis.
type vocabulary struct {
	compounds map[string][]*term
	terms     map[string]*term
	words     lexicon
	// text numbers the text being read.
	text uint64
}

type term struct {
	text string
	// lastText is the number of the last text that gave the term.
	lastText uint64
}

var (
	// warmest serves a lone caller. A pool alone would give it a vocabulary for
	// each processor that it ran on, each to be filled from nothing.
	warmest atomic.Pointer[vocabulary]
	spares  = sync.Pool{New: func() any {
		return &vocabulary{compounds: map[string][]*term{}, terms: map[string]*term{}, words: lexicon{}}
	}}
)

// borrow returns a vocabulary in which to read one text.
func borrow() *vocabulary {
	v := warmest.Swap(nil)
	if v == nil {
		v = spares.Get().(*vocabulary)
	}
	v.text++
	if len(v.compounds)+len(v.terms)+len(v.words) > maxVocabulary {
		clear(v.compounds)
		clear(v.terms)
		clear(v.words)
	}
	return v
}

func (v *vocabulary) release() {
	if !warmest.CompareAndSwap(nil, v) {
		spares.Put(v)
	}
}

func (v *vocabulary) lookup(compound string) []*term {
	found, ok := v.compounds[compound]
	if ok {
		return found
	}
	compound = strings.Clone(compound) // so that the vocabulary does not keep the whole text alive
	gathered := make([]*term, 0, 32)
	analyze(compound, v.words, func(text string, _ kind) {
		t := v.terms[text]
		if t == nil {
			t = &term{text: text}
			v.terms[text] = t
		}
		gathered = append(gathered, t)
	})
	found = append(found, gathered...)
	v.compounds[compound] = found
	return found
}
