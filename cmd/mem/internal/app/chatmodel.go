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

// ChatModel is the configured model for the length of one run. It is a [chat.Model]
// whose calls count against the caps.
type ChatModel struct {
	*spend.Meter
	// Name says which model it is, and holds no secret.
	Name string

	settings *config.Model
	options  chat.Options
	// server is nil for a command.
	server   *chat.Server
	overhead int
}

// NewChatModel returns the model of settings that have one, whatever
// model.exclude says. It contacts nothing and writes nothing.
func (w *Workspace) NewChatModel() (*ChatModel, error) {
	prompts, err := w.Config.ReadPrompts()
	if err != nil {
		return nil, err
	}
	m := w.Config.Model
	c := &ChatModel{
		Meter:    &spend.Meter{Account: w.account(), Project: w.Project.Name},
		Name:     ModelName(m),
		settings: m,
		options:  chat.Options{Protocol: m.Protocol, Prompts: prompts},
	}
	c.Caps.Run, c.Caps.Day = m.Caps()
	timeout := time.Duration(min(m.TimeoutSeconds, 1<<30)) * time.Second

	if m.Command != nil {
		args := slices.Clone(m.Command)
		if strings.Contains(args[0], "/") {
			args[0] = w.Config.ResolvePath(args[0])
		}
		program, err := newCommand(chat.CommandConfig{Args: args, Dir: commandDir(w.Home), Window: m.Window, Timeout: timeout})
		c.Model, c.overhead = program, program.overhead
		return c, err
	}
	c.server, err = chat.NewServer(chat.ServerConfig{
		BaseURL: m.BaseURL, Name: m.Name, APIKey: os.Getenv(m.APIKeyEnv), Window: m.Window, Timeout: timeout,
	})
	c.Model = c.server
	return c, err
}

// account returns the record of spending.
func (w *Workspace) account() spend.Account {
	return spend.Account{Dir: filepath.Join(w.Home, "spend")}
}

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
func (c *ChatModel) Complete(ctx context.Context, req chat.Request) (chat.Response, error) {
	response, err := c.Meter.Complete(ctx, req)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil && response.Usage.Calls > 0 {
		err = fmt.Errorf("%w; model.timeout_seconds sets the limit", err)
	}
	if variable := c.settings.APIKeyEnv; errors.Is(err, chat.ErrKey) && c.server != nil {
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

// gated returns a model, which is this one or a stand-in for it, as what answers a project's queries.
func (c *ChatModel) gated(model chat.Model) *levels.Model {
	client := chat.NewClient(model, c.options)
	return &levels.Model{
		Client: client, Name: c.Name, Parallel: cmp.Or(c.settings.Parallel, config.DefaultParallel),
		Fit: client.ChunkChars, Sieve: c.settings.Sieve == nil || *c.settings.Sieve, Overhead: c.overhead,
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
func (c *ChatModel) Try(ctx context.Context) (Trial, error) {
	rows := []memory.Row{
		{Role: memory.RoleUser, Text: "Always run the linter before you commit."},
		{Role: memory.RoleUser, Text: "thanks, looks good"},
	}
	for i := range rows {
		rows[i].SHA = rows[i].Sum()
	}
	trial, start := Trial{Kind: "command"}, time.Now()
	reply, err := c.gated(c).Client.Step(ctx, loop.Request{
		Question: memory.Question{ID: memory.QueryRules, Text: "What does the user want done always or never?"},
		Input:    loop.Input{Rows: rows},
	})
	trial.Took, trial.Usage, trial.Found = time.Since(start), reply.Usage, reply.Update && len(reply.Entries) > 0
	if trial.Window = c.Window(ctx); c.server != nil {
		trial.Kind = c.server.Kind(ctx)
	}
	return trial, err
}
