package extractive

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/prose"
)

// What makes a sentence of a report the one that says what the work came to.
const (
	outcomeLabelled = 1.2  // it follows "Solution:" or "Summary"
	outcomeFirst    = 0.8  // it is the first that says anything
	outcomeListed   = -0.4 // it is one item of a list of changes
	outcomeBoast    = -1.5 // it praises the work
	outcomeClerical = -0.8 // it is about files, lines and calls rather than behaviour

	// reportOpening is how many sentences make the opening of a message.
	reportOpening = 3
	// fewestOutcomeTerms is the least that can say what changed and how.
	fewestOutcomeTerms = 5
)

// outcomes returns the sentences of a report of work that say what it changed.
func outcomes(report []prose.Passage) []weighed {
	var found []weighed
	for _, p := range report {
		labelled := isHeadline(p)
		s := p.Trimmed()
		if !labelled && !s.Has(prose.Done|prose.Change|prose.Choice|prose.Contrast|prose.Design) || !isAssertion(s) || s.Has(prose.Verdict) || s.LacksSubject() || isFileNote(s) {
			continue
		}
		quote, ok := p.Quote()
		if !ok || len(quote.Terms()) < fewestOutcomeTerms-btoi(quote.Has(prose.Contrast)) {
			continue
		}
		found = append(found, weighed{quote, decisionWeight(quote) +
			bonus(labelled, outcomeLabelled) +
			bonus(len(found) == 0 && !p.Paragraph.Item, outcomeFirst) +
			bonus(p.Paragraph.Item, outcomeListed) +
			bonus(quote.Has(prose.Boast) || strings.HasSuffix(quote.Text, "!"), outcomeBoast) +
			bonus(isClerical(quote), outcomeClerical)})
	}
	return found
}

// isHeadline reports whether the passage follows a label or a heading such as "Solution".
func isHeadline(p prose.Passage) bool {
	return isLabelled(p.Sentence, prose.Summary) || p.Leads && p.IsUnder(prose.Summary)
}

// isAssertion reports whether an agent states the sentence as settled.
func isAssertion(s prose.Sentence) bool {
	return !s.Asks() && !s.Has(prose.Hedge|prose.Cause|prose.Proposal) && (!s.Has(prose.Narration) || s.Has(prose.Choice) && !s.Has(prose.Pledge))
}

// isClerical reports whether the sentence is mostly names, or gives a place in a file.
func isClerical(s prose.Sentence) bool {
	const wordsPerName = 5
	return s.Names()*wordsPerName > len(s.Words) || slices.ContainsFunc(s.Words, func(w prose.Word) bool {
		_, line, placed := strings.Cut(w.Text, ":")
		return w.Kind == prose.Name && placed && line != "" && '0' <= line[0] && line[0] <= '9'
	})
}

// isFileNote knows "`cart.go` — added a field", a line of a list of changed files.
func isFileNote(s prose.Sentence) bool {
	return len(s.Words) > 1 && s.Words[0].Kind == prose.Name && strings.Contains(s.Words[0].Text, ".") &&
		s.Words[1].Opens && s.Has(prose.Done)
}

// isLabelled reports whether the sentence starts with a label, as in "Remaining: …", that has one of the cues.
func isLabelled(s prose.Sentence, cues prose.Cue) bool {
	return s.Starts(cues) && strings.Contains(s.Text[:min(len(s.Text), prose.LongestHeading)], ": ")
}
