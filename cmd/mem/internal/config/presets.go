package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/host"
)

// presets returns the models that one word can set: servers, and the hosts' own programs.
func presets() map[string]Model {
	all := map[string]Model{
		"llama.cpp":  {BaseURL: "http://127.0.0.1:8080/v1"},
		"ollama":     {BaseURL: "http://127.0.0.1:11434/v1", Name: "qwen3"},
		"vllm":       {BaseURL: "http://127.0.0.1:8000/v1"},
		"lmstudio":   {BaseURL: "http://127.0.0.1:1234/v1"},
		"openai":     {BaseURL: "https://api.openai.com/v1", Name: "gpt-5.6-terra", APIKeyEnv: "OPENAI_API_KEY"},
		"openrouter": {BaseURL: "https://openrouter.ai/api/v1", Name: "openai/gpt-5.6-terra", APIKeyEnv: "OPENROUTER_API_KEY"},
		"anthropic":  {BaseURL: "https://api.anthropic.com/v1", Name: "claude-haiku-4-5", APIKeyEnv: "ANTHROPIC_API_KEY"},
		"llm":        {Command: []string{"llm", "--no-log", "--no-stream"}},
	}
	for _, h := range host.All {
		if h.Model != nil {
			all[h.Name] = Model{Name: h.Model.Name, Parallel: 2, Command: append([]string{h.Name}, h.Model.Args...)}
		}
	}
	return all
}

// PresetNames lists the presets.
func PresetNames() []string { return slices.Sorted(maps.Keys(presets())) }

// Preset returns the model that "PRESET" or "PRESET:NAME" stands for. A base URL,
// if given, replaces the preset's.
func Preset(choice, baseURL string) (Model, error) {
	preset, name, _ := strings.Cut(choice, ":")
	preset = strings.ToLower(preset)
	// Hyphens and dots aside, so that "llama-cpp" and "lm-studio" are understood too.
	bare := strings.NewReplacer("-", "", ".", "").Replace
	for key, m := range presets() {
		if bare(key) != bare(preset) {
			continue
		}
		if name != "" {
			m.Name = name
		}
		switch {
		case m.Command != nil && baseURL != "":
			return m, errors.New("the preset " + key + " runs a command, and has no base URL")
		case baseURL != "":
			m.BaseURL = baseURL
		case m.Command != nil && m.Name != "":
			// All the programs spell it alike.
			m.Command, m.Name = append(m.Command, "--model", m.Name), ""
		}
		return m, m.validate()
	}
	return Model{}, fmt.Errorf("there is no preset %q; the presets are %s", preset, strings.Join(PresetNames(), ", "))
}
