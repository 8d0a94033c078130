package spend

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/mem-engine/mem/loop/chat"
	"github.com/mem-engine/mem/memory"
)

// answerTokens is what an answer is reckoned at until it has come.
const answerTokens = 200

// Caps are limits on input and output tokens together. Zero is no limit. No call
// starts that is reckoned to pass one, so only longer answers than were reckoned
// on, to the calls then in flight, can.
type Caps struct{ Run, Day int }

// CapError says that a call was not made, because of a cap.
type CapError struct {
	Daily            bool
	Cap, Spent, Next int
}

func (e *CapError) Error() string {
	which, key, remedy := "this run's", "model.max_run_tokens", "run it again or "
	if e.Daily {
		which, key, remedy = "today's", "model.max_day_tokens", "run it again after midnight or "
	}
	if e.Next > e.Cap {
		remedy = ""
	}
	return fmt.Sprintf("%s cap of %d tokens is reached (%d spent, and the next call needs about %d); to carry on, %sraise %s",
		which, e.Cap, e.Spent, e.Next, remedy, key)
}

// Meter is a [chat.Model] that books each call of another, and refuses those that
// would pass a cap. One meter is one run. It is safe for concurrent use.
type Meter struct {
	Model   chat.Model
	Account Account
	Project string
	Caps    Caps

	mu    sync.Mutex
	spent memory.Usage
}

// Window returns the model's window.
func (m *Meter) Window(ctx context.Context) int { return chat.Window(ctx, m.Model) }

// Complete passes the request on, or returns a [CapError].
func (m *Meter) Complete(ctx context.Context, req chat.Request) (chat.Response, error) {
	day := time.Now()
	reckoned := memory.Usage{Calls: 1, InputTokens: req.Tokens(), OutputTokens: answerTokens}

	m.mu.Lock()
	var err error
	if spent, next := Tokens(m.spent), Tokens(reckoned); m.Caps.Run > 0 && spent+next > m.Caps.Run {
		err = &CapError{Cap: m.Caps.Run, Spent: spent, Next: next}
	} else if err = m.Account.reserve(ctx, day, booking{Project: m.Project, Usage: reckoned}, m.Caps.Day); err == nil {
		m.spent = m.spent.Add(reckoned)
	}
	m.mu.Unlock()
	if err != nil {
		return chat.Response{}, err
	}

	response, err := m.Model.Complete(ctx, req)
	used := response.Usage
	if used.InputTokens == 0 && used.Calls > 0 && !rejected(err) {
		// A call that broke off may have been billed, and a failing model must not be free to ask for ever.
		used.InputTokens = reckoned.InputTokens
	}
	correction := used.Add(memory.Usage{Calls: -1, InputTokens: -reckoned.InputTokens, OutputTokens: -answerTokens})
	m.mu.Lock()
	m.spent = m.spent.Add(correction)
	m.mu.Unlock()
	// If this fails the estimate stands, which is better than losing an answer that is paid for.
	_ = m.Account.append(day, booking{Project: m.Project, Usage: correction})
	return response, err
}

// rejected reports whether the server turned the request away unread.
func rejected(err error) bool {
	return errors.Is(err, chat.ErrContextFull) || errors.Is(err, chat.ErrKey) || errors.Is(err, chat.ErrQuota)
}
