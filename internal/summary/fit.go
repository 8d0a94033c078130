package summary

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/memory"
)

// The shares of a budget, in percent, that are used outside the table of allotments.
const (
	planShare   = 14
	readShare   = 4
	codeShare   = 40
	remarkShare = 12
	namesShare  = 10
)

const (
	// bareChars is the most characters of identifiers and paths with nothing said
	// about them, besides the changed files.
	bareChars = 480
	// headingChars is what a heading costs besides its text.
	headingChars = len("## \n\n")
)

// An allotment takes entries, in its own order, until it has its share of the budget.
type allotment struct {
	take    func(*selection) []int
	percent int
}

// firstAllotments share out a budget, the most needed first. What the user said
// cannot be found again in the repository; everything else can.
func firstAllotments() []allotment {
	return []allotment{
		{(*selection).live, 35},
		{bothEnds(topicRule), 20},
		{newest(1, topicProgress), 15},
		{oldest(topicTodo), 8},
		{newest(3, topicFailure), 10},
		{newest(4, topicRequest, topicFollowUp), 15},
		{(*selection).typed, 45},
		{(*selection).goal, 6},
		{newest(0, topicWish), 6},
		{newest(0, topicNote), 50},
		{newest(14, topicRequest, topicFollowUp), 12},
		{newest(3, topicOutcome), 6},
		{newest(3, topicStep), 4},
		{oldest(topicPlan), planShare},
		{newest(3, topicDecision), 5},
		{newest(2, topicCommand), 3},
		{newest(1, topicRead), readShare + 2},
	}
}

// allAllotments go on to share out what the first ones leave.
func allAllotments() []allotment {
	return append(firstAllotments(),
		allotment{newest(1, topicNames), 15},
		allotment{newest(0, topicCode), codeShare + 5},
		allotment{newest(0, topicRemark), remarkShare + 2},
		allotment{newest(0, topicProgress, topicStep), 10},
		allotment{bothEnds(topicRule), 20},
		allotment{newest(0, topicWish), 8},
		allotment{newest(12, topicOutcome), 15},
		allotment{newest(10, topicDecision), 12},
		allotment{newest(0, topicRequest, topicFollowUp), 25},
		allotment{newest(5, topicCommand), 4},
		allotment{newest(0, topicOutcome, topicNote, topicTodo), 100},
		allotment{newest(0, topicRequest, topicFollowUp, topicDecision, topicWish), 100},
	)
}

// Fit returns the entries, some of them shortened, that are most worth a budget
// of characters. Their sections, as text, are within it.
func Fit(entries []memory.Entry, budget int) []memory.Entry {
	entries = structured(entries)
	for room := budget; room > 0; {
		kept := fit(entries, room, allAllotments)
		if len(kept) == 0 {
			break
		}
		over := size(kept) - budget
		if over <= 0 {
			return kept
		}
		room -= over
	}
	return lastAsked(entries, budget)
}

// lastAsked returns what a budget too small for any heading can still say: the
// start of the latest request, as prose.
func lastAsked(entries []memory.Entry, budget int) []memory.Entry {
	const label = "Last asked: "
	for _, e := range slices.Backward(entries) {
		if e.Topic == topicRequest || e.Topic == topicNote && strings.HasPrefix(e.Text, label) {
			e.Topic, e.Text = "", excerpt(label+strings.TrimPrefix(oneLine(e.Text), label), budget)
			if size([]memory.Entry{e}) > budget {
				return nil
			}
			return []memory.Entry{e}
		}
	}
	return nil
}

// Within is like Fit, but leaves alone entries that are within the budget already.
func Within(entries []memory.Entry, budget int) []memory.Entry {
	if size(entries) > budget {
		return Fit(entries, budget)
	}
	return entries
}

// Edit returns the entries with each text passed through edit. One that is left
// empty is dropped, and so is the reply to it.
func Edit(entries []memory.Entry, edit func(string) string) []memory.Entry {
	var edited []memory.Entry
	orphaned := false
	for _, e := range entries {
		if e.Text = edit(e.Text); e.Text != "" && (e.Topic != topicOutcome || !orphaned) {
			edited = append(edited, e)
		}
		if inDialogue(e) {
			orphaned = e.Text == ""
		}
	}
	return edited
}

// size is the length of a summary as text, whichever way it is shown.
func size(entries []memory.Entry) int {
	return max(length(Join(Sections(entries, false))), length(Join(Sections(entries, true))), memory.Size(entries))
}

// selection is the state of one fitting.
type selection struct {
	entries []memory.Entry
	taken   []bool
	// liveFrom is the place of the latest request.
	liveFrom int
}

func fit(entries []memory.Entry, budget int, allotments func() []allotment) []memory.Entry {
	s := &selection{entries: aged(entries, budget)}
	s.taken, s.liveFrom = make([]bool, len(s.entries)), liveFrom(s.entries)
	room := budget
	headed := map[string]bool{}
	for _, c := range allotments() {
		share := budget * c.percent / 100
		for _, i := range c.take(s) {
			if s.taken[i] || s.needless(i) {
				continue
			}
			e := s.entries[i]
			heading := headingOf(e.Topic, i >= s.liveFrom)
			cost := length(item(e)) + 1
			if cost > share {
				continue
			}
			if !headed[heading] {
				cost += len(heading) + headingChars
			}
			if cost <= room {
				s.taken[i], headed[heading], room, share = true, true, room-cost, share-length(e.Text)
			}
		}
	}
	var kept []memory.Entry
	for i, e := range s.entries {
		if s.taken[i] && !s.needless(i) {
			kept = append(kept, e)
		}
	}
	return kept
}

// needless reports whether an entry would say nothing, given those taken.
func (s *selection) needless(i int) bool {
	e := s.entries[i]
	switch e.Topic {
	case topicOutcome: // without its request
		for j := i - 1; j >= 0; j-- {
			if inDialogue(s.entries[j]) {
				return !s.taken[j] || s.entries[j].Topic == topicOutcome
			}
		}
	case topicFollowUp: // that is listed as a rule
		return i < s.liveFrom && slices.ContainsFunc(oldest(topicRule)(s), func(j int) bool { return s.taken[j] && s.entries[j].Text == e.Text })
	case topicWish, topicDecision: // beside the message that it is from
		for j, other := range s.entries {
			if s.taken[j] && inDialogue(other) && strings.Contains(unmarked(other.Text), e.Text) {
				return true
			}
		}
	}
	return false
}

// newest orders the entries of some topics from the latest back, n of them or, if n is 0, all.
func newest(n int, topics ...string) func(*selection) []int {
	return func(s *selection) []int {
		places := oldest(topics...)(s)
		if slices.Reverse(places); n > 0 {
			return places[:min(n, len(places))]
		}
		return places
	}
}

func oldest(topics ...string) func(*selection) []int {
	return func(s *selection) []int {
		var places []int
		for i, e := range s.entries {
			if slices.Contains(topics, e.Topic) {
				places = append(places, i)
			}
		}
		return places
	}
}

// bothEnds takes the newest and the oldest by turns: the rules that a session
// began with are as binding as the latest.
func bothEnds(topic string) func(*selection) []int {
	return func(s *selection) []int {
		all := oldest(topic)(s)
		var places []int
		for i := range (len(all) + 1) / 2 {
			places = append(places, all[len(all)-1-i], all[i])
		}
		return places
	}
}

// live orders the latest request, and then the last of the dialogue since.
func (s *selection) live() []int {
	places := slices.DeleteFunc(oldest(topicRequest, topicFollowUp, topicOutcome)(s), func(i int) bool { return i < s.liveFrom })
	if len(places) == 0 {
		return nil
	}
	return append([]int{places[0]}, places[max(1, len(places)-4):]...)
}

// typed orders the user's last dozen messages that were typed and not pasted,
// and say more than yes. They are where corrections and constraints are.
func (s *selection) typed() []int {
	places := slices.DeleteFunc(newest(0, topicRequest, topicFollowUp)(s), func(i int) bool {
		return strings.Contains(s.entries[i].Text, gap) || length(s.entries[i].Text) < 20
	})
	return places[:min(len(places), 12)]
}

// goal is the request that the session began with.
func (s *selection) goal() []int {
	places := oldest(topicRequest)(s)
	return places[:min(1, len(places))]
}
