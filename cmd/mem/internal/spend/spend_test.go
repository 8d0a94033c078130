package spend

import (
	"context"
	"errors"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/loop/chat"
	"github.com/mem-engine/mem/memory"
)

var request = chat.Request{Messages: []chat.Message{{Role: "user", Content: strings.Repeat("word ", 700)}}}

// each is what a call costs when the model agrees with the reckoning.
var each = request.Tokens() + answerTokens

type model struct {
	calls atomic.Int32
	usage memory.Usage
	err   error
}

func exact() *model {
	return &model{usage: memory.Usage{Calls: 1, InputTokens: request.Tokens(), OutputTokens: answerTokens}}
}

func (m *model) Complete(context.Context, chat.Request) (chat.Response, error) {
	m.calls.Add(1)
	return chat.Response{Usage: m.usage}, m.err
}

func TestTheRunCapStopsOneRunOnly(t *testing.T) {
	account, m := Account{Dir: t.TempDir()}, exact()
	for range 2 {
		meter := &Meter{Model: m, Account: account, Project: "p", Caps: Caps{Run: 3 * each}}
		var err error
		for err == nil {
			_, err = meter.Complete(t.Context(), request)
		}
		require.ErrorContains(t, err, "model.max_run_tokens")
		assert.Equal(t, 3*each, Tokens(meter.spent))
	}
	assert.EqualValues(t, 6, m.calls.Load())
}

func TestACapBelowOneCallDoesNotAdviseRunningAgain(t *testing.T) {
	for _, caps := range []Caps{{Run: each - 1}, {Day: each - 1}} {
		_, err := (&Meter{Model: exact(), Account: Account{Dir: t.TempDir()}, Caps: caps}).Complete(t.Context(), request)
		require.ErrorContains(t, err, "to carry on, raise model.max_")
	}
}

func TestTheDayCapHoldsOverManyRunsAndEndsAtMidnight(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		account, m, caps := Account{Dir: t.TempDir()}, exact(), Caps{Day: 5*each + 1}
		call := func(project string) error {
			_, err := (&Meter{Model: m, Account: account, Project: project, Caps: caps}).Complete(t.Context(), request)
			return err
		}
		var runs sync.WaitGroup
		for range 20 {
			runs.Go(func() { _ = call("p") })
		}
		runs.Wait()
		require.ErrorContains(t, call("other"), "model.max_day_tokens")
		assert.EqualValues(t, 5, m.calls.Load())

		report, err := account.Report("p", caps.Day)
		require.NoError(t, err)
		assert.True(t, report.Capped)
		assert.Equal(t, 5, report.Today.Calls)
		raised, err := account.Report("p", 2*caps.Day)
		require.NoError(t, err)
		assert.False(t, raised.Capped)

		time.Sleep(24 * time.Hour)
		require.NoError(t, call("other"))
		report, err = account.Report("p", caps.Day)
		require.NoError(t, err)
		assert.Equal(t, Report{Today: m.usage, DayCap: caps.Day, Month: raised.Today}, report)
	})
}

func TestAFailingModelRunsIntoTheCap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		account := Account{Dir: t.TempDir()}
		m := &model{usage: memory.Usage{Calls: 1}, err: errors.New("status 500")}
		for range 1000 {
			_, err := (&Meter{Model: m, Account: account, Caps: Caps{Day: 3 * each}}).Complete(t.Context(), request)
			require.Error(t, err)
		}
		assert.EqualValues(t, 3, m.calls.Load())
		bookings, err := account.read(time.Now())
		require.NoError(t, err)
		assert.Less(t, len(bookings), 10, "refusals must not grow the account")
	})
}

func TestWhatIsBookedIsWhatWasUsed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for name, m := range map[string]*model{
			"the server's count": {usage: memory.Usage{Calls: 2, InputTokens: 70, OutputTokens: 900}},
			"never connected":    {err: errors.New("connection refused")},
			"turned away":        {usage: memory.Usage{Calls: 1}, err: chat.ErrKey},
		} {
			account := Account{Dir: t.TempDir()}
			require.NoError(t, os.WriteFile(account.path(time.Now()), []byte(`{"project":"p","calls":1,"input_to`), 0o600))
			_, err := (&Meter{Model: m, Account: account, Project: "p"}).Complete(t.Context(), request)
			require.ErrorIs(t, err, m.err)

			report, err := account.Report("p", 0)
			require.NoError(t, err)
			assert.Equal(t, m.usage, report.Today, name)
		}
	})
}
