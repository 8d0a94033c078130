package config

import "errors"

// Model is the [model] table.
type Model struct {
	BaseURL    string `toml:"base_url"`
	Name       string `toml:"name"`
	APIKeyEnv  string `toml:"api_key_env"`
	Protocol   string `toml:"protocol"`
	Background bool   `toml:"background"`
}

func (m *Model) validate() error {
	if m.BaseURL == "" {
		return errors.New("[model] needs a base_url")
	}
	return nil
}
