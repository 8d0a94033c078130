// Package engine builds the model that the settings name, under their caps.
package engine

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
	"github.com/mem-engine/mem/loop/chat"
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
	server *chat.Server
}

// New returns the engine of settings that have a model. It contacts nothing and
// writes nothing.
func New(c *config.Config, home, project string) (*Engine, error) {
	prompts, err := c.ReadPrompts()
	if err != nil {
		return nil, err
	}
	m := c.Model
	e := &Engine{
		Meter:    &spend.Meter{Ledger: Ledger(home), Project: project},
		Name:     Name(m),
		settings: m,
		options:  chat.Options{Protocol: m.Protocol, Prompts: prompts},
	}
	e.Caps.Run, e.Caps.Day = m.Caps()
	timeout := time.Duration(min(m.TimeoutSeconds, 1<<30)) * time.Second

	if m.Command != nil {
		args := slices.Clone(m.Command)
		if strings.Contains(args[0], "/") {
			args[0] = c.ModelFile(args[0])
		}
		e.Model, err = newCommand(chat.CommandConfig{Args: args, Dir: CommandDir(home), Window: m.Window, Timeout: timeout})
		return e, err
	}
	e.server, err = chat.NewServer(chat.ServerConfig{
		BaseURL: m.BaseURL, Name: m.Name, APIKey: os.Getenv(m.APIKeyEnv), Window: m.Window, Timeout: timeout,
	})
	e.Model = e.server
	return e, err
}

// Ledger returns the record of spending in a store's folder.
func Ledger(home string) spend.Ledger { return spend.Ledger{Dir: filepath.Join(home, "spend")} }

// Name returns what a model is called in logs and messages.
func Name(m *config.Model) string {
	if m.Command != nil {
		return cmp.Or(m.Name, filepath.Base(m.Command[0]))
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

// Gated returns the engine as what answers a project's queries.
func (e *Engine) Gated() *levels.Model { return e.gated(e) }

// Offline is like Gated, for estimates: it contacts nothing, so it knows only a
// window that the settings give.
func (e *Engine) Offline() *levels.Model { return e.gated(offline(e.settings.Window)) }

func (e *Engine) gated(model chat.Model) *levels.Model {
	client := chat.NewClient(model, e.options)
	return &levels.Model{
		Client: client, Name: e.Name, Parallel: cmp.Or(e.settings.Parallel, config.DefaultParallel),
		Fit: client.ChunkChars,
	}
}

// offline is a model of which only the window is known.
type offline int

func (o offline) Window(context.Context) int { return int(o) }

func (offline) Complete(context.Context, chat.Request) (chat.Response, error) {
	return chat.Response{}, errors.New("an estimate asks no model")
}
