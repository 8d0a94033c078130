// Package config reads mem's settings: the user's file, and then the little that
// a repository's .mem.toml may add.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mem-engine/mem/levels"
)

// maxSize is far above any real settings file.
const maxSize = 1 << 20

// Config is all the settings. The zero value is the defaults.
type Config struct {
	// DefaultQueries is nil when unset: then the defaults apply only if no query is set.
	DefaultQueries *bool   `toml:"default_queries"`
	Queries        []Query `toml:"query"`
	// ChunkChars is the size of the chunks that a model is sent.
	ChunkChars int `toml:"chunk_chars"`
	// MemoryChars is the size of each query's memory.
	MemoryChars int              `toml:"memory_chars"`
	Synthesis   levels.Synthesis `toml:"synthesis"`

	// Model is nil when the embedded client does all the work.
	Model   *Model  `toml:"model"`
	Compact Compact `toml:"compact"`
	Context Context `toml:"context"`
	Search  Search  `toml:"search"`
	Hooks   Hooks   `toml:"hooks"`
	Sync    Sync    `toml:"sync"`

	// Path is the user's file, which need not exist.
	Path string `toml:"-"`
}

// Load reads the user's settings, from the given file or else from where they
// usually are, and then those of the repository at root, unless that is empty.
func Load(file, root string) (Config, error) {
	path, chosen := Path(file)
	c := Config{Path: path}
	data, err := read(path)
	if err == nil {
		err = decode(path, data, &c)
	}
	if err != nil && (chosen || !errors.Is(err, fs.ErrNotExist)) {
		return Config{}, err
	}
	if err := c.validate(); err != nil {
		return Config{}, fmt.Errorf("%s: %w", path, err)
	}
	if root != "" {
		if err := c.addRepository(root); err != nil {
			return Config{}, err
		}
	}
	if err := c.checkNeeds(); err != nil {
		return Config{}, fmt.Errorf("settings: %w", err)
	}
	return c, nil
}

func (c *Config) validate() error {
	errs := []error{
		notNegative("chunk_chars", c.ChunkChars),
		notNegative("memory_chars", c.MemoryChars),
		notNegative("synthesis.chars", c.Synthesis.Chars),
		c.validateQueries(), c.Compact.validate(), c.Context.validate(), c.Hooks.validate(), c.Sync.validate(), c.Search.validate(),
	}
	if c.Model != nil {
		errs = append(errs, c.Model.validate())
	}
	return errors.Join(errs...)
}

func notNegative(key string, value int) error {
	if value < 0 {
		return fmt.Errorf("%s is %d, but cannot be negative", key, value)
	}
	return nil
}

// read returns a settings file as UTF-8, however an editor saved it.
func read(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("settings: %w", err)
	}
	defer f.Close()
	data, err := io.ReadAll(transform.NewReader(io.LimitReader(f, maxSize+1), unicode.BOMOverride(transform.Nop)))
	if err == nil && len(data) > maxSize {
		err = fmt.Errorf("%s is over %d bytes", path, maxSize)
	}
	if err != nil {
		return nil, fmt.Errorf("settings: %w", err)
	}
	return data, nil
}

// decode sets the fields that the file names, and leaves the others.
func decode(path string, data []byte, c *Config) error {
	err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(c)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		errs := make([]error, len(unknown.Errors))
		for i, e := range unknown.Errors {
			line, _ := e.Position()
			errs[i] = fmt.Errorf("%s:%d: unknown key %q", path, line, strings.Join(e.Key(), "."))
		}
		return errors.Join(errs...)
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		reason := plainReason(strings.TrimPrefix(bad.Error(), "toml: "))
		if key := bad.Key(); len(key) > 0 {
			reason = strings.Join(key, ".") + ": " + reason
		}
		return fmt.Errorf("%s:%d: %s", path, line, reason)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// plainReason rewords the decoder's complaint of a wrong type, which names Go's types.
func plainReason(reason string) string {
	_, goType, _ := strings.Cut(reason, " of type ")
	wanted, known := map[string]string{
		"string": "a string in quotes", "[]string": "a list of strings", "int": "a whole number", "bool": "true or false",
		"config.Model": "a table, headed [model]",
	}[goType]
	if !known {
		return reason
	}
	return "must be " + wanted
}
