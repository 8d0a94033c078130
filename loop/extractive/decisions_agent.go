package extractive

import (
	"math"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// readClosing reads what the agent said at the end of a turn. A report of work
// done can hold decisions; any other message is explanation and advice, unless
// it says outright that something was chosen.
func (d *decisions) readClosing(row *memory.Row) {
	thread := d.Threads.of(row)
	paragraphs := prose.Paragraphs(row.Text)
	message := prose.Passages(row.Text)
	thread.Offer = offerIn(paragraphs, message, row)
	if thread.Edits == 0 {
		thread.Talk++
		d.readAside(message, row)
		return
	}
	for _, p := range message {
		d.Ledger.Gone.noteSentence(p.Sentence, row)
		if p.Has(prose.Change) && len(p.Terms()) < fewestOutcomeTerms && isFact(p.Sentence) {
			d.overruleWith(p, row)
		}
	}
	stake := thread.deliberation() + stakeEdits*math.Log2(float64(thread.Edits)) + bonus(thread.Chore || !thread.Product, stakeChore)
	*thread = discussion{Offer: thread.Offer, Report: cloneSHA(row.SHA)}
	found := outcomes(message)
	for i, outcome := range found {
		if !outcome.Has(prose.Choice | prose.Contrast | prose.Reason | prose.Design) {
			found[i].weight += bonus(outcome.Starts(prose.Done), decisionBare) + bonus(outcome.Has(prose.Looks), decisionBare)
		}
	}
	d.addBest(found, quotesPerReport, stake, row)
}

// readAside reads a message that reports no work, for what the agent says outright that it chose.
func (d *decisions) readAside(message []prose.Passage, row *memory.Row) {
	var found []weighed
	for _, p := range message {
		own := p.Starts(prose.Person|prose.Choice) || len(message) <= reportOpening
		chooses := p.Has(prose.Choice) && (own || p.Has(prose.Person)) && isAssertion(p.Sentence)
		argues := own && p.Has(prose.Contrast) && p.Says("because") && !p.Has(prose.Hedge|prose.Trouble|prose.Proposal|prose.Perusal) && !p.Asks()
		if !chooses && !argues {
			continue
		}
		if quote, ok := p.Quote(); ok {
			found = append(found, weighed{quote, decisionWeight(quote) + bonus(argues, saysBoth)})
		}
	}
	d.addBest(found, quotesPerReport, 0, row)
}
