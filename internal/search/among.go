package search

import (
	"slices"
	"strings"
)

// Among returns the ranker of a query over a few texts that are at hand.
func Among(query string, texts []string) *Ranker {
	index := make(termLists, len(texts))
	for i, text := range texts {
		index[i] = " " + string(AppendTerms(nil, text))
	}
	r, _ := New(query, index) // only an index can fail, and this one does not
	return r
}

// termLists is an [Index] that holds the terms of each row, between spaces.
type termLists []string

func (x termLists) Last() int64 { return int64(len(x)) }

func (x termLists) Match(terms []string) (keys []Key, _ error) {
	for i, list := range x {
		lacks := func(term string) bool { return !strings.Contains(list, strings.TrimSuffix(" "+term+" ", "* ")) }
		if !slices.ContainsFunc(terms, lacks) {
			keys = append(keys, KeyOf(int64(i+1), "", 0))
		}
	}
	return keys, nil
}
