package config

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"
)

// repositoryFile is the name of a repository's own settings.
const repositoryFile = ".mem.toml"

// repositoryKeys are all that a repository may set. Anyone can write a
// repository, so nothing here runs a command, spends money or leaves the checkout.
var repositoryKeys = []string{
	"default_queries", "query", "memory_chars", "synthesis", "context.bytes",
	"compact.summary_chars", "compact.keep_first_turns", "compact.keep_recent_turns", "compact.contract",
}

// addRepository lays a repository's settings over the user's. Its queries add to
// the user's, and change those of the same id.
func (c *Config) addRepository(root string) error {
	path := filepath.Join(root, repositoryFile)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, err := read(path)
	if err != nil {
		return err
	}
	var own Config
	if err := decode(path, data, &own); err != nil {
		return err
	}
	if err := checkRepository(data, &own); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}

	users := c.Queries
	c.Queries = nil
	err = decode(path, data, c)
	c.Queries = slices.Concat(users, own.Queries)
	return err
}

func checkRepository(data []byte, own *Config) error {
	var tables map[string]any
	if err := toml.Unmarshal(data, &tables); err != nil {
		return err
	}
	if errs := forbiddenKeys("", tables); errs != nil {
		return errors.Join(errs...)
	}
	if contract := own.Compact.Contract; contract != "" && !filepath.IsLocal(contract) {
		return fmt.Errorf("compact.contract is %q, but a repository may name only a path inside it", contract)
	}
	return own.validate()
}

func forbiddenKeys(prefix string, table map[string]any) (errs []error) {
	for _, name := range slices.Sorted(maps.Keys(table)) {
		key := prefix + name
		inner, isTable := table[name].(map[string]any)
		switch {
		case slices.Contains(repositoryKeys, key):
		case isTable && len(inner) > 0:
			errs = append(errs, forbiddenKeys(key+".", inner)...)
		default:
			errs = append(errs, fmt.Errorf("a repository may not set %s; put it in your own settings", key))
		}
	}
	return errs
}
