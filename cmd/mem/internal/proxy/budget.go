package proxy

import (
	"slices"

	"github.com/mem-engine/mem/levels/compact"
)

// cutResultTokens is about what a tool's output has left in a recent turn, once a compaction has cut it.
const cutResultTokens = 2400

// budget says how a request may fill a window, in estimated tokens.
type budget struct {
	// fixed is what no compaction shrinks: the system messages, the tools and the brief.
	fixed int
	// due is the size past which a request is compacted, and full the most that leaves room for a reply.
	due, full int
	// options are those of a compaction that leaves the request well below due.
	options compact.Options
}

func newBudget(r *request, w window, opts compact.Options) budget {
	system := slices.IndexFunc(r.messages, func(m message) bool { return !m.isSystem() })
	system = max(system, 0)
	b := budget{fixed: r.size(overlay{}) - tokensOf(r.messages[system:])}
	// Clients ask for replies as long as the window, and seldom get them.
	b.full = w.usable - min(max(r.replyTokens, w.usable/16), w.usable/2)
	// With a long system prompt, the usual share would leave a compaction no room to gain.
	b.due = min(max(int(opts.At*float64(w.usable)), (b.fixed+w.usable)/2), b.full)

	// The first turns and the summary go by the stated window, which does not
	// drift, so that each compaction can go on from the one before.
	turns := turnsOf(r.messages[system:])
	first, firstTokens := 0, 0
	for first < min(opts.KeepFirst, len(turns)) && firstTokens+turns[first].whole <= w.stated/8 {
		first, firstTokens = first+1, firstTokens+turns[first].whole
	}
	perToken := charsPerToken(r.messages)
	opts.KeepFirst, opts.SummaryChars = first, min(opts.SummaryChars, max(w.stated*perToken/4, 1))

	// The latest turn is kept whatever its size, since the next reply follows from it.
	room, recent := (b.due-b.fixed)*2/3-firstTokens-opts.SummaryChars/perToken, 0
	for _, turn := range slices.Backward(turns[first:]) {
		if room -= turn.cut; recent == opts.KeepRecent || recent > 0 && room < 0 {
			break
		}
		recent++
	}
	// Tools' output is cut only once there is a summary, so one turn at least goes into that.
	if first+recent >= len(turns) && recent > 0 {
		recent = max(recent-1, 1)
		opts.KeepFirst = max(len(turns)-recent-1, 0)
	}
	opts.KeepRecent, opts.Window, opts.Form = recent, 0, compact.OpenAI
	b.options = opts
	return b
}

// usualChars is how many characters a token is counted on to hold, in English.
const usualChars = 3

// charsPerToken returns that number for what the user and the agent have said, and so for its
// summary: in Chinese it is 1. It is a whole number so that it seldom changes.
func charsPerToken(messages []message) int {
	chars, tokens := 0, 1
	for _, m := range messages {
		if m.role == "user" || m.role == "assistant" {
			chars, tokens = chars+m.chars, tokens+m.tokens
		}
	}
	return min(max((chars+tokens/2)/tokens, 1), usualChars)
}

// nearlyDue is the size from which a model starts on the next summary.
func (b budget) nearlyDue() int { return b.due - (b.due-b.fixed)/6 }

// turnSize is the tokens of a turn as it is, and with its tools' output cut.
type turnSize struct{ whole, cut int }

// turnsOf measures the turns: each reply, with the prompts before it and the results after it.
func turnsOf(messages []message) []turnSize {
	var turns []turnSize
	prompts := 0
	for _, m := range messages {
		switch {
		case m.role == "assistant":
			turns, prompts = append(turns, turnSize{prompts + m.tokens, prompts + m.tokens}), 0
		case (m.role == "tool" || m.role == "function") && len(turns) > 0:
			last := &turns[len(turns)-1]
			last.whole, last.cut = last.whole+m.tokens, last.cut+min(m.tokens, cutResultTokens)
		default:
			prompts += m.tokens
		}
	}
	return turns
}
