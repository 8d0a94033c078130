package search

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/lists"
)

// Among returns the ranker of a query over a few texts that are at hand.
func Among(query string, texts []string) *Ranker {
	r, _ := New(query, termLists(lists.Map(texts, termListOf))) // only an index can fail, and this one does not
	return r
}

// termList holds the terms of a text, between spaces.
type termList string

func termListOf(text string) termList { return termList(AppendTerms([]byte(" "), text)) }

// has reports whether the text has all the terms. One that ends in "*" is a prefix.
func (l termList) has(terms []string) bool {
	lacks := func(term string) bool { return !strings.Contains(string(l), strings.TrimSuffix(" "+term+" ", "* ")) }
	return !slices.ContainsFunc(terms, lacks)
}

// termLists is an [Index] that holds the terms of each row.
type termLists []termList

func (x termLists) Last() int64 { return int64(len(x)) }

func (x termLists) Match(terms []string) (keys []Key, _ error) {
	for i, list := range x {
		if list.has(terms) {
			keys = append(keys, KeyOf(int64(i+1), "", 0))
		}
	}
	return keys, nil
}
