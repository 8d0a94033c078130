package host

import (
	"slices"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/transcript"
)

// promptQueue follows Claude Code's queue of prompts typed while it works.
//
// A prompt that is "dequeued" comes back as a user record. One that is "removed"
// was handed to the agent in mid-turn: newer versions then write an attachment,
// but in older ones the queue's record is all there is.
type promptQueue struct {
	waiting []queuedPrompt
	removed []queuedPrompt
	// dequeued is the prompt that is taken to have left last, since the record does not say which.
	dequeued queuedPrompt
}

type queuedPrompt struct {
	text string
	at   time.Time
	line int
}

// maxWaiting bounds the queue, in case a file never takes from it.
const maxWaiting = 100

// index returns the place of the first waiting prompt with this text, or -1.
func (q *promptQueue) index(text string) int {
	return slices.IndexFunc(q.waiting, func(p queuedPrompt) bool { return p.text == text })
}

func (q *promptQueue) apply(rec *transcript.Record) {
	operation, text := rec.Get("operation"), transcript.TextOf(rec.Get("content"))
	i := max(0, q.index(text))
	switch {
	case operation.Is("enqueue") && len(q.waiting) < maxWaiting:
		q.waiting = append(q.waiting, queuedPrompt{text, transcript.TimeOf(rec.Get("timestamp")), rec.Line})
	case operation.Is("popAll"): // taken back for editing
		q.waiting = nil
	case len(q.waiting) == 0:
	case operation.Is("remove"):
		q.removed = append(q.removed, q.waiting[i])
		q.waiting = slices.Delete(q.waiting, i, i+1)
	case operation.Is("dequeue"):
		q.dequeued = q.waiting[i]
		q.waiting = slices.Delete(q.waiting, i, i+1)
	}
}

// arrived notes a user record. If its prompt is still waiting, it passed the one that was taken to have left.
func (q *promptQueue) arrived(text string) {
	if i := q.index(text); i >= 0 && q.dequeued.line > 0 {
		q.waiting = slices.Insert(slices.Delete(q.waiting, i, i+1), 0, q.dequeued)
	}
	q.dequeued = queuedPrompt{}
}

// recorded notes that a prompt has a record of its own.
func (q *promptQueue) recorded(text string) {
	q.removed = nil // this version writes them all
	if i := q.index(text); i >= 0 {
		q.waiting[i].text = ""
	}
}

// delivered returns, once, the prompts that were removed and have no record.
// The host queues the start of a background task too, as JSON.
func (q *promptQueue) delivered() []queuedPrompt {
	prompts := slices.DeleteFunc(q.removed, func(p queuedPrompt) bool { return strings.HasPrefix(p.text, `{"task_id":`) })
	q.removed = nil
	return prompts
}
