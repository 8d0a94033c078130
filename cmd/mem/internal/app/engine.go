package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mem-engine/mem/cmd/mem/internal/config"
	"github.com/mem-engine/mem/cmd/mem/internal/spend"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/loop/chat"
	"github.com/mem-engine/mem/memory"
)

// Engine is the configured model for the length of one run. It is a [chat.Model]
// whose calls count against the caps.
type Engine struct {
	*spend.Meter
	// Name says which model it is, and holds no secret.
	Name string

	settings *config.Model
	options  chat.Options
	// server is nil for a command.
	server   *chat.Server
	overhead int
}

// NewEngine returns the engine of settings that have a model, whatever
// model.exclude says. It contacts nothing and writes nothing.
func (w *Workspace) NewEngine() (*Engine, error) {
	prompts, err := w.Config.ReadPrompts()
	if err != nil {
		return nil, err
	}
	m := w.Config.Model
	e := &Engine{
		Meter:    &spend.Meter{Ledger: w.ledger(), Project: w.Project.Name},
		Name:     ModelName(m),
		settings: m,
		options:  chat.Options{Protocol: m.Protocol, Prompts: prompts},
	}
	e.Caps.Run, e.Caps.Day = m.Caps()
	timeout := time.Duration(min(m.TimeoutSeconds, 1<<30)) * time.Second

	if m.Command != nil {
		args := slices.Clone(m.Command)
		if strings.Contains(args[0], "/") {
			args[0] = w.Config.ModelFile(args[0])
		}
		program, err := newCommand(chat.CommandConfig{Args: args, Dir: commandDir(w.Home), Window: m.Window, Timeout: timeout})
		e.Model, e.overhead = program, program.overhead
		return e, err
	}
	e.server, err = chat.NewServer(chat.ServerConfig{
		BaseURL: m.BaseURL, Name: m.Name, APIKey: os.Getenv(m.APIKeyEnv), Window: m.Window, Timeout: timeout,
	})
	e.Model = e.server
	return e, err
}

// ledger returns the record of spending.
func (w *Workspace) ledger() spend.Ledger { return spend.Ledger{Dir: filepath.Join(w.Home, "spend")} }

// ModelName returns what a model is called in logs and messages.
func ModelName(m *config.Model) string {
	if m.Command != nil {
		return cmp.Or(m.Name, m.Program())
	}
	if address, err := url.Parse(m.BaseURL); err == nil && m.Name == "" {
		return address.Host
	}
	return m.Name
}

// Complete passes the request on, and names the setting behind a timeout or a refused key.
func (e *Engine) Complete(ctx context.Context, req chat.Request) (chat.Response, error) {
	response, err := e.Meter.Complete(ctx, req)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil && response.Usage.Calls > 0 {
		err = fmt.Errorf("%w; model.timeout_seconds sets the limit", err)
	}
	if variable := e.settings.APIKeyEnv; errors.Is(err, chat.ErrKey) && e.server != nil {
		switch {
		case variable == "":
			err = fmt.Errorf("%w; set model.api_key_env to the name of the variable that holds one", err)
		case os.Getenv(variable) == "":
			err = fmt.Errorf("%w; none was sent, since %s is not set", err, variable)
		default:
			err = fmt.Errorf("%w; the key came from %s", err, variable)
		}
	}
	return response, err
}

// gated returns a model, which is the engine or a stand-in for it, as what answers a project's queries.
func (e *Engine) gated(model chat.Model) *levels.Model {
	client := chat.NewClient(model, e.options)
	return &levels.Model{
		Client: client, Name: e.Name, Parallel: cmp.Or(e.settings.Parallel, config.DefaultParallel),
		Fit: client.ChunkChars, Sieve: e.settings.Sieve == nil || *e.settings.Sieve, Overhead: e.overhead,
	}
}

// offline stands in for the model in an estimate. It knows only the window that the settings give.
type offline int

func (o offline) Window(context.Context) int { return int(o) }

func (offline) Complete(context.Context, chat.Request) (chat.Response, error) {
	return chat.Response{}, errors.New("an estimate asks no model")
}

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
	reply, err := e.gated(e).Client.Step(ctx, loop.Request{
		Question: memory.Question{ID: memory.QueryRules, Text: "What does the user want done always or never?"},
		Input:    loop.Input{Rows: rows},
	})
	trial.Took, trial.Usage, trial.Found = time.Since(start), reply.Usage, reply.Update && len(reply.Entries) > 0
	if trial.Window = e.Window(ctx); e.server != nil {
		trial.Kind = e.server.Kind(ctx)
	}
	return trial, err
}
