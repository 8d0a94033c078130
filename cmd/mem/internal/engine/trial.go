package engine

import (
	"context"
	"time"

	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/memory"
)

// Trial is what came of one small turn.
type Trial struct {
	// Kind is the server's software, or "command".
	Kind string
	// Window is in tokens, and zero if unknown.
	Window int
	Took   time.Duration
	// Found says that the reply kept the rule in the input, with its evidence.
	Found bool
	Usage memory.Usage
}

// Try gives the model one turn over made-up rows, which hold a plain rule.
func (e *Engine) Try(ctx context.Context) (Trial, error) {
	rows := []memory.Row{
		{Role: memory.RoleUser, Text: "Always run the linter before you commit."},
		{Role: memory.RoleUser, Text: "thanks, looks good"},
	}
	for i := range rows {
		rows[i].SHA = rows[i].Sum()
	}
	trial, start := Trial{Kind: "command"}, time.Now()
	reply, err := e.Gated().Client.Step(ctx, loop.Request{
		Question: memory.Question{ID: memory.QueryRules, Text: "What does the user want done always or never?"},
		Input:    loop.Input{Rows: rows},
	})
	trial.Took, trial.Usage, trial.Found = time.Since(start), reply.Usage, reply.Update && len(reply.Entries) > 0
	if trial.Window = e.Window(ctx); e.server != nil {
		trial.Kind = e.server.Kind(ctx)
	}
	return trial, err
}
