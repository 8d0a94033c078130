package prose

import (
	"strings"
	"sync"
)

// Cue is a set of the things that a phrase hints at. No cue decides anything
// alone; lexicon.go has the phrases.
type Cue uint64

// The cues.
const (
	// How a sentence is built.
	Stop      Cue = 1 << iota // a word that says nothing of the subject
	Filler                    // an opening that can be cut: "ok", "by the way"
	Idiom                     // a phrase whose first word gives none of its usual cues
	Question                  // opens a question
	Request                   // opens a polite request: "can you"
	Order                     // opens an order: "add", "run"
	Pronoun                   // needs an antecedent: "it", or a verb without its subject
	Pointer                   // points at something in view: "this"
	Local                     // a pointer or pronoun that needs no context: "this repo"
	Elsewhere                 // refers to another part of the conversation: "above"
	Vague                     // names a thing only by its kind: "the script"
	Copula                    // the verb of a plain statement of fact: "is", "uses"
	Setup                     // the verb of a statement of what is built on what: "uses"
	Negation                  // what follows is denied
	Person                    // the speaker, or the one spoken to
	Hedge                     // the speaker is unsure, or supposing
	Condition                 // opens a supposed case

	// What a user wants.
	Standing   // meant to last: "always", "from now on"
	Norm       // how things ought to be: "should", "make sure"
	Shared     // speaks for the team: "we should"
	Ban        // an order not to
	Preference // "I prefer", "we don't want"
	Directive  // an order that says how, not what: "use", "keep"
	Restraint  // a request says how the work must not be done, or how far it must go
	General    // speaks of a class of cases: "every", "whenever"
	Practice   // about a way of working, which outlasts a feature
	Looks      // about how one screen looks, which seldom does: "icon"
	Correction // opens a correction: "no"
	Momentary  // bound to the task at hand: "for now", "yet"
	Assent     // "yes", "go ahead"
	Chore      // a request that moves a session along and shows no taste: "commit", "continue"
	Review     // the voice of a review bot
	Template   // the voice of a prepared prompt

	// Choices and changes.
	Choice   // "we decided", "let's go with"
	Intent   // the user commits to a course: "let's"
	Contrast // what follows was passed over: "instead of"
	Reason   // "because"
	Change   // the state is new: "now", "no longer"
	Removal  // what follows is gone: "removed", "renamed"
	Design   // names a principle or a constraint of design
	Proposal // the agent offers to do something
	Errand   // work that decides nothing
	Perusal  // a request to look, which does not name the work that follows
	Boast    // praises the work, and does not describe it: "cleanly"
	Summary  // heads the gist of a plan
	Concepts // heads a list of what a project rests on
	Done     // opens a report of finished work
	Verdict  // reports on the checks, not on the work

	// Trouble and unfinished work.
	Cause     // introduces a diagnosis: "the root cause is"
	Trouble   // "fails", "crashes"
	Quirk     // a tool does not do what one would expect
	Chronic   // the trouble is not of today's making: "flaky"
	Tooling   // about the tools and the machine, whose traps stay when a bug is fixed
	Passing   // a slip of the day, mended at once
	Remedy    // "the fix is"
	Mended    // opens the report of a fix
	Deferral  // put off: "in a follow-up"
	Someday   // a time to come, which puts work off only with an intent
	Pledge    // someone means to do it
	Undone    // not finished: "not yet implemented"
	Agenda    // heads a list of things still to do
	Narration // the agent says what it is doing: "let me"
	Upkeep    // about tests, lint or comments rather than the product
)

// Postponing holds the cues that say that work is open, as opposed to what it is.
const Postponing = Deferral | Someday | Undone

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
		switch w := &words[i]; {
		case w.Kind == Plain:
			n.markFirst(words[i:])
			all |= w.Cues
		case IsUpkeep(w.Text):
			all |= Upkeep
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
