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
	Question                  // opens a question
	Inquiry                   // a word of a question that its answer would not repeat
	Request                   // opens a polite request: "can you"
	Order                     // opens an order: "add", "run"
	Pronoun                   // needs an antecedent: "it"
	Pointer                   // points at something in view: "this"
	Local                     // a pointer or pronoun that needs no context: "this repo"
	Elsewhere                 // refers to another part of the conversation: "above"
	Numbered                  // does so when a label follows: "option"
	Copula                    // the verb of a plain statement of fact: "is", "uses"
	Setup                     // the verb of a statement of what is built on what: "uses"
	Negation                  // what follows is denied
	Person                    // the speaker, or the one spoken to
	Hedge                     // the speaker is unsure, or supposing

	// What a user wants.
	Standing   // meant to last: "always", "from now on"
	Norm       // how things ought to be: "should", "make sure"
	Shared     // speaks for the team: "we should"
	Ban        // an order not to
	Preference // "I prefer", "we don't want"
	Directive  // an order that says how, not what: "use", "keep"
	General    // speaks of a class of cases: "every", "whenever"
	Correction // opens a correction: "no"
	Momentary  // bound to the task at hand: "for now", "yet"
	Assent     // "yes", "go ahead"
	Chore      // a request that moves a session along and shows no taste: "commit", "continue"
	Review     // the voice of a review bot

	// Choices and changes.
	Choice   // "we decided", "let's go with"
	Contrast // what follows was passed over: "instead of"
	Reason   // "because"
	Change   // the state is new: "now", "no longer"
	Removal  // what follows is gone: "removed", "renamed"
	Design   // names a principle or a constraint of design
	Proposal // the agent offers to do something
	Advice   // the agent recommends
	Options  // introduces a list to choose from
	Summary  // heads the gist of a plan
	Done     // opens a report of finished work

	// Trouble and unfinished work.
	Cause     // introduces a diagnosis: "the root cause is"
	Trouble   // "fails", "crashes"
	Quirk     // a tool does not do what one would expect
	Chronic   // the trouble is not of today's making: "flaky"
	Remedy    // "the fix is"
	Deferral  // put off: "in a follow-up"
	Undone    // not finished: "not yet implemented"
	Agenda    // heads a list of things still to do
	Narration // the agent says what it is doing: "let me"
	Upkeep    // about tests, lint or comments rather than the product
)

// phrase is a run of words that gives cues.
type phrase struct {
	rest []string // the words after the first
	// opening phrases count only at the start of a clause.
	opening bool
	cue     Cue
}

// index holds the phrases by their first word.
type index map[string][]phrase

var lexicon = sync.OnceValue(func() index {
	ix := index{}
	add := func(cue Cue, entry string) {
		entry, opening := strings.CutPrefix(strings.TrimSpace(entry), "^")
		var texts []string
		for _, w := range words(entry) {
			texts = append(texts, w.Text)
		}
		ix[texts[0]] = append(ix[texts[0]], phrase{rest: texts[1:], opening: opening, cue: cue})
	}
	for word := range strings.FieldsSeq(stopWords) {
		add(Stop, word)
	}
	for _, list := range phraseLists() {
		for entry := range strings.SplitSeq(list.phrases, ",") {
			add(list.cue, entry)
		}
	}
	return ix
})

// mark sets the cues of each word, and returns them all.
func (ix index) mark(words []Word) Cue {
	var all Cue
	for i := range words {
		w := &words[i]
		if w.Kind != Plain {
			continue
		}
		filler := 0
		for _, p := range ix[w.Text] {
			if p.opening && !w.Opens || w.Quoted && p.cue != Stop || !p.follows(words[i+1:]) {
				continue
			}
			w.Cues |= p.cue
			w.Span = max(w.Span, 1+len(p.rest))
			if p.cue == Filler {
				filler = max(filler, 1+len(p.rest))
			}
		}
		if filler > 0 && filler < w.Span {
			w.Cues &^= Filler // the "no" of "no need to"
		} else if filler > 0 && i+filler < len(words) {
			words[i+filler].Opens = true
		}
		all |= w.Cues
	}
	return all
}

func (p phrase) follows(words []Word) bool {
	if len(words) < len(p.rest) {
		return false
	}
	for i, text := range p.rest {
		if words[i].Text != text || words[i].Opens {
			return false
		}
	}
	return true
}
