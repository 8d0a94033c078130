package config

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/embed"
	"github.com/mem-engine/mem/internal/userfile"
)

// Search is the [search] table.
type Search struct {
	// Embeddings is a model's folder, or the base URL of a server. Empty searches by words alone.
	Embeddings string `toml:"embeddings"`
	// Model is the model's name on that server, and APIKeyEnv the name of the variable that holds its key.
	Model     string `toml:"model"`
	APIKeyEnv string `toml:"api_key_env"`
}

// Served reports whether the vectors come from a server.
func (s Search) Served() bool {
	return strings.HasPrefix(s.Embeddings, "http://") || strings.HasPrefix(s.Embeddings, "https://")
}

func (s Search) validate() error {
	switch {
	case !s.Served() && s.Model+s.APIKeyEnv != "":
		return errors.New("search.model and search.api_key_env are for a server, so search.embeddings must start with http:// or https://")
	case looksLikeKey(s.APIKeyEnv):
		return errors.New("search.api_key_env must be the name of a variable, such as OPENAI_API_KEY, and not the key")
	case s.Served():
		if _, err := embed.NewServer(s.Embeddings, s.Model, ""); err != nil {
			return fmt.Errorf("search.embeddings: %w", err)
		}
	}
	return nil
}

// SetEmbeddings sets search.embeddings in a settings file that does not have it.
func SetEmbeddings(path, folder string) error {
	data, err := read(path)
	if err != nil {
		return err
	}
	setting, err := toml.Marshal(map[string]string{"embeddings": folder})
	if err != nil {
		return err
	}
	content := string(data) + "\n"
	if header := regexp.MustCompile(`(?m)^[ \t]*\[search\].*\n`).FindStringIndex(content); header != nil {
		content = content[:header[1]] + string(setting) + string(data[min(header[1], len(data)):])
	} else {
		content = strings.TrimRight(content, "\n") + "\n\n[search]\n" + string(setting)
	}
	var c Config
	if decode(path, []byte(content), &c) != nil || c.Search.Embeddings != folder {
		return fmt.Errorf("%s has search settings already; edit its [search] table to say:\n%s", path, strings.TrimSpace(string(setting)))
	}
	return userfile.Write(path, []byte(content), disk.FileMode)
}
