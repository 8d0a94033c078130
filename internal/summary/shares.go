package summary

import (
	"slices"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// A share says how fast a list or a message takes up room. Think of a summary
// that grows over time, until its budget is full: each share begins at its start,
// and from then on adds its best pieces at so many characters in a unit of time.
// By time 1 a long session's summary has about 15,000 characters. So what one
// share cannot use goes to the others, at any budget.
type share struct{ start, chars float64 }

// deal sets when each of the pieces, best first, is due.
func (s share) deal(pieces []*piece) {
	before := 0
	for _, p := range pieces {
		p.due = s.start + float64(before)/s.chars
		before += length(p.text)
	}
}

// listedTopics are the topics whose entries are taken whole. What the user said cannot
// be found again in the repository; everything else can, at a cost.
var listedTopics = [...]struct {
	topic string
	order func([]*piece)
	share share
}{
	{topicRule, bothEndsFirst, share{0.01, 3000}},
	{topicNote, slices.Reverse[[]*piece], share{0.02, 8000}},
	{topicTodo, func([]*piece) {}, share{0.02, 2500}},
	{topicFailure, slices.Reverse[[]*piece], share{0.03, 1200}},
	{topicStep, slices.Reverse[[]*piece], share{0.04, 800}},
	{topicBranch, slices.Reverse[[]*piece], share{0.05, 100}},
	{topicWish, slices.Reverse[[]*piece], share{0.05, 1000}},
	{topicDecision, slices.Reverse[[]*piece], share{0.08, 1300}},
	{topicPutOff, slices.Reverse[[]*piece], share{0.1, 500}},
	{topicCommand, slices.Reverse[[]*piece], share{0.1, 700}},
	{topicSetback, slices.Reverse[[]*piece], share{0.2, 900}},
	{topicRead, slices.Reverse[[]*piece], share{0.25, 300}},
}

// bothEndsFirst puts the newest and the oldest by turns: the rules that a session
// began with are as binding as the latest.
func bothEndsFirst(pieces []*piece) {
	all := slices.Clone(pieces)
	for i := range pieces {
		if pieces[i] = all[i/2]; i%2 == 0 {
			pieces[i] = all[len(all)-1-i/2]
		}
	}
}

// goalAge is the most that the plan, or the request that the session began with, ever ages.
const goalAge = 6

// shareOf returns the share of a message. Its age is the number of the user's
// messages since, and its place the number of the agent's since in the same turn.
func shareOf(e memory.Entry, age, place float64) share {
	switch {
	case e.Topic == topicOutcome:
		return share{0.02 + age/35 + place*(1+age)/20, 3500 / (1 + age*0.8) / (1 + place/2)}
	case e.Topic == topicPlan:
		return share{0.03, 4000 / (1 + min(age, goalAge)/3)}
	case e.Topic != topicProgress:
		return share{age / 100, 3500 / (1 + age/3)}
	case place >= latestWords && length(e.Text) < lineChars: // it mostly tells what the next call is for
		return share{0.2 + place/25, 500}
	}
	return share{0.01 + place/80, 2200 / (1 + place/6)}
}

// schedule cuts each entry into pieces, and sets when they are due. An entry of a
// topic that has no share, as an earlier release may have left, has none.
func schedule(entries []memory.Entry, budget int) [][]*piece {
	pieces := make([][]*piece, len(entries))
	for _, list := range listedTopics {
		var listed []*piece
		for i, e := range entries {
			if e.Topic == list.topic {
				pieces[i] = []*piece{{text: e.Text, entry: i, opensLine: true}}
				listed = append(listed, pieces[i][0])
			}
		}
		list.order(listed)
		list.share.deal(listed)
	}

	goal, live := slices.IndexFunc(entries, isRequest), liveFrom(entries)
	limit := min(typedChars, max(budget/4, lineChars/4))
	var next prose.Sentence
	age, place := 0.0, 0.0
	for i, e := range slices.Backward(entries) {
		if !inDialogue(e) && e.Topic != topicProgress && e.Topic != topicPlan {
			continue
		}
		if pieces[i] = []*piece{{text: e.Text, opensLine: true}}; !fromUser(e) || length(e.Text) > limit {
			pieces[i] = piecesOf(e.Text, limit)
			weigh(pieces[i], e, next)
		}
		for _, p := range pieces[i] {
			if p.entry = i; p.under == nil && p != pieces[i][0] && e.Topic != topicOutcome {
				p.under = pieces[i][0] // it says who speaks, or of what
			}
		}
		s := shareOf(e, age, place)
		switch i {
		case live:
			s = shareOf(e, 0, 0)
		case goal:
			s = shareOf(e, min(age, goalAge), 0)
		}
		s.deal(byWorth(pieces[i]))

		if place++; fromUser(e) {
			age, place = age+1, 0
		}
		if fromUser(e) || next.Text == "" {
			next = prose.Parse(excerpt(e.Text, 2*typedChars))
		}
	}
	return pieces
}
