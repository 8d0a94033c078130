package prose

import (
	"strings"
	"sync"
)

// Cue is a set of the parts that a phrase plays in a sentence. lexicon.go has the phrases.
type Cue uint64

// The cues.
const (
	// How a sentence is built.
	Stop      Cue = 1 << iota // a word that says nothing of the subject
	Filler                    // an opening that can be cut: "ok", "by the way"
	Idiom                     // a phrase whose first word gives none of its usual cues
	Question                  // opens a question
	Request                   // opens a polite request: "can you"
	Pronoun                   // needs an antecedent: "it", or a verb without its subject
	Pointer                   // points at something in view: "this"
	Local                     // a pointer or pronoun that needs no context: "this repo"
	Elsewhere                 // refers to another part of the conversation: "above"
	Copula                    // the verb of a plain statement of fact: "is", "uses"
	Negation                  // what follows is denied
	Person                    // the speaker, or the one spoken to
	Hedge                     // the speaker is unsure, or supposing
	Condition                 // opens a supposed case
	Narration                 // the agent says what it is doing: "let me"

	// Whose word it is, and for how long.
	Standing  // meant to last: "always", "from now on"
	Norm      // how things ought to be: "should"
	Directive // an order that says how, not what: "use", "keep"
	Momentary // bound to the task at hand: "for now", "yet"
	Review    // the voice of a review bot
	Template  // the voice of a prepared prompt
	Quoting   // announces someone else's text: "this email", "translate"
	Adopting  // makes that text the user's own: "follow"

	// What a sentence does to an earlier one.
	Choice   // "we decided", "let's go with"
	Intent   // the user commits to a course: "let's"
	Contrast // what follows was passed over: "instead of"
	Reason   // "because"
	Change   // the state is new: "now", "no longer"
	Removal  // what follows is gone: "removed", "renamed"
	Done     // reports finished work
	Mended   // that work was a fix
	Cause    // introduces a diagnosis: "the root cause is"
	Doubt    // says that a diagnosis was wrong: "still fails"
	Undo     // has the last work taken back
	Deferral // puts work off: "in a follow-up"
)

// Where in a clause a phrase must stand to count.
const (
	atStart = 1 << iota
	atEnd
	places = atStart | atEnd + 1
)

// node is a tree of phrases, word by word.
type node struct {
	// cues holds, for each place in a clause, the cues of the phrase that ends here.
	cues [places]Cue
	next map[string]*node
}

var lexicon = sync.OnceValue(func() *node {
	root := &node{}
	for word := range strings.FieldsSeq(functionWords + lightWords) {
		root.add(word, Stop)
	}
	for _, list := range phraseLists() {
		for phrase := range strings.SplitSeq(list.phrases, ",") {
			root.add(strings.TrimSpace(phrase), list.cue)
		}
	}
	return root
})

func (n *node) add(phrase string, cue Cue) {
	needs := 0
	if strings.HasPrefix(phrase, "^") {
		needs |= atStart
	}
	if strings.HasSuffix(phrase, "$") {
		needs |= atEnd
	}
	for _, w := range words(phrase) {
		if n.next == nil {
			n.next = map[string]*node{}
		}
		if n.next[w.Text] == nil {
			n.next[w.Text] = &node{}
		}
		n = n.next[w.Text]
	}
	for place := range places {
		if place&needs == needs {
			n.cues[place] |= cue
		}
	}
}

// mark sets the cues of each word, and returns them all.
func (n *node) mark(words []Word) Cue {
	var all Cue
	for i := range words {
		if w := &words[i]; w.Kind == Plain {
			n.markFirst(words[i:])
			all |= w.Cues
		}
	}
	return all
}

// markFirst sets the cues of the phrases that start at the first word.
func (n *node) markFirst(words []Word) {
	first, afterFiller := &words[0], 0
	for end := 1; ; end++ {
		if n = n.next[words[end-1].Text]; n == nil {
			break
		}
		place := 0
		if first.Opens {
			place |= atStart
		}
		if end == len(words) || words[end].Opens {
			place |= atEnd
		}
		if cues := n.cues[place]; cues != 0 {
			first.Cues, first.Span = first.Cues|cues, end
			if cues&Filler != 0 {
				afterFiller = end
			}
		}
		if place&atEnd != 0 {
			break
		}
	}
	switch {
	case first.Quoted:
		first.Cues &= Stop
	case first.Cues&Idiom != 0:
		first.Cues &= Idiom | Stop | Person | Hedge
	case afterFiller > 0 && afterFiller < len(words):
		words[afterFiller].Opens = true
	}
}
