package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/errs"
	"github.com/mem-engine/mem/loop/chat"
)

// The defaults of the [model] table.
const (
	defaultMaxRunTokens = 2_000_000
	defaultMaxDayTokens = 5_000_000
	DefaultParallel     = 4
)

// Model is the [model] table. It has either BaseURL or Command.
type Model struct {
	BaseURL string `toml:"base_url"`
	Name    string `toml:"name"`
	// APIKeyEnv is the name of the variable that holds the key.
	APIKeyEnv string   `toml:"api_key_env"`
	Command   []string `toml:"command"`

	Protocol chat.Protocol `toml:"protocol"`
	// Prompts has the files that replace the built-in prompts.
	Prompts chat.Prompts `toml:"prompts"`
	// Window is the context size in tokens, where the server does not tell it.
	Window         int `toml:"window"`
	Parallel       int `toml:"parallel"`
	TimeoutSeconds int `toml:"timeout_seconds"`

	// Sieve is nil for the default, which is on.
	Sieve *bool `toml:"sieve"`
	// Background lets an update that a hook started use the model.
	Background bool `toml:"background"`
	// Exclude lists the folders whose projects never use the model.
	Exclude []string `toml:"exclude"`
	// The caps are nil for the default, and zero for none.
	MaxRunTokens *int `toml:"max_run_tokens"`
	MaxDayTokens *int `toml:"max_day_tokens"`
}

// Program returns the name of the command's program, or "" for a server.
func (m *Model) Program() string {
	if len(m.Command) == 0 {
		return ""
	}
	return filepath.Base(m.Command[0])
}

// Caps returns the most tokens that a run and a day may spend. Zero is no limit.
func (m *Model) Caps() (run, day int) {
	run, day = defaultMaxRunTokens, defaultMaxDayTokens
	override(&run, m.MaxRunTokens)
	override(&day, m.MaxDayTokens)
	return run, day
}

func (m *Model) validate() error {
	run, day := m.Caps()
	faults := []error{
		m.validateSource(),
		notNegative("model.window", m.Window), notNegative("model.parallel", m.Parallel),
		notNegative("model.timeout_seconds", m.TimeoutSeconds),
		notNegative("model.max_run_tokens", run), notNegative("model.max_day_tokens", day),
	}
	if m.Protocol != "" && m.Protocol != chat.Edits && m.Protocol != chat.Rewrite {
		faults = append(faults, fmt.Errorf("model.protocol is %q, but must be %q or %q", m.Protocol, chat.Edits, chat.Rewrite))
	}
	if looksLikeKey(m.APIKeyEnv) {
		// The value is not shown, since it may be the key.
		faults = append(faults, errors.New("model.api_key_env must be the name of a variable, such as OPENAI_API_KEY, and not the key"))
	}
	for _, folder := range m.Exclude {
		if !filepath.IsAbs(UnderHome(folder)) || strings.ContainsAny(folder, "*?") {
			faults = append(faults, fmt.Errorf("model.exclude has %q, but takes folders that start with / or ~/, and no patterns", folder))
		}
	}
	return errors.Join(faults...)
}

// looksLikeKey reports whether a value cannot be a variable's name, or has a longer word than names do.
func looksLikeKey(value string) bool {
	return strings.ContainsAny(value, "-$= ") || slices.ContainsFunc(strings.Split(value, "_"), func(word string) bool {
		return len(word) >= 24 && word != strings.ToUpper(word)
	})
}

func (m *Model) validateSource() error {
	switch {
	case m.BaseURL != "" && m.Command != nil:
		return errors.New("[model] has both base_url and command; keep one")
	case m.BaseURL != "":
		if _, err := chat.NewServer(chat.ServerConfig{BaseURL: m.BaseURL}); err != nil {
			return fmt.Errorf("model.base_url: %w", err)
		}
	case len(m.Command) == 0 || m.Command[0] == "":
		return errors.New("[model] needs a base_url or a command")
	case strings.Contains(m.Command[0], " ") && !strings.Contains(m.Command[0], "/"):
		return errors.New(`model.command takes each argument as a string of its own, as in ["llm", "-m", "my-model"]`)
	}
	return nil
}

// ReadPrompts returns the text of the prompts that the settings replace.
func (c *Config) ReadPrompts() (chat.Prompts, error) {
	var faults []error
	text := func(key, path string) string {
		prompt, err := c.readPrompt(path)
		if err != nil {
			faults = append(faults, fmt.Errorf("model.prompts.%s: %w", key, err))
		}
		return prompt
	}
	files := c.Model.Prompts
	prompts := chat.Prompts{
		Extract: text("extract", files.Extract), Synthesize: text("synthesize", files.Synthesize), Ask: text("ask", files.Ask),
		Edits: text("edits", files.Edits), Rewrite: text("rewrite", files.Rewrite),
	}
	return prompts, errors.Join(faults...)
}

// readPrompt returns the text of the prompt file that a setting names, or "" if it names none.
func (c *Config) readPrompt(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	path = c.ResolvePath(path)
	data, err := read(path)
	if err != nil {
		return "", fmt.Errorf("cannot read the prompt file %s: %w", path, errs.WithoutPath(errors.Unwrap(err)))
	}
	if strings.TrimSpace(string(data)) == "" {
		return "", fmt.Errorf("the prompt file %s is empty", path)
	}
	return string(data), nil
}
