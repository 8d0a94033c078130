package config

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/userfile"
)

//go:embed starter.toml
var starter []byte

// Create writes a starting settings file, and reports whether it did. One that exists is left as it is.
func Create(path string) (created bool, err error) {
	if path == "" {
		return false, errors.New("there is nowhere to keep the settings: set MEM_CONFIG or HOME")
	}
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	return true, disk.WriteFile(path, starter)
}

// AddModel puts a [model] table at the end of a settings file. A model that is set
// already is never replaced, since its table may hold caps and exclusions.
func AddModel(path string, m Model) error {
	data, err := read(path)
	if err != nil {
		return err
	}
	var c Config
	if err := decode(path, data, &c); err != nil {
		return err
	}
	if set := c.Model; set != nil {
		if set.BaseURL == m.BaseURL && set.Name == m.Name && slices.Equal(set.Command, m.Command) {
			return nil
		}
		return fmt.Errorf("%s sets a model already; to change it, edit its [model] table to say:\n%s", path, strings.TrimSpace(m.source()))
	}

	if len(data) > 0 && !bytes.HasSuffix(data, []byte("\n")) {
		data = append(data, '\n')
	}
	data = fmt.Appendf(data, `
[model]
%s# Let the updates that hooks start use the model.
background = %t
# Input and output together. The day's cap is over all projects, and 0 is no cap.
max_run_tokens = %d
max_day_tokens = %d
# Projects in these folders never use the model.
exclude = []
`, m.source(), m.Background, defaultMaxRunTokens, defaultMaxDayTokens)
	return userfile.Write(path, data, disk.FileMode)
}

// AddBackgroundModel is like [AddModel], and also turns model.background on.
func AddBackgroundModel(path string, m Model) error {
	m.Background = true
	if err := AddModel(path, m); err != nil {
		return err
	}
	data, err := read(path)
	if err != nil {
		return err
	}
	// The table may have been there, with the key or without it.
	for _, edited := range [][]byte{
		data,
		regexp.MustCompile(`(?m)^([ \t]*background[ \t]*=[ \t]*)false`).ReplaceAll(data, []byte("${1}true")),
		regexp.MustCompile(`(?m)^[ \t]*\[model\].*\n`).ReplaceAll(data, []byte("${0}background = true\n")),
	} {
		if c := new(Config); decode(path, edited, c) == nil && c.Model.Background {
			return userfile.Write(path, edited, disk.FileMode)
		}
	}
	return fmt.Errorf("%s: set model.background = true there yourself", path)
}

// source returns the lines of a [model] table that say which model it is.
func (m *Model) source() string {
	var lines strings.Builder
	for _, setting := range [][2]string{{"base_url", m.BaseURL}, {"name", m.Name}, {"api_key_env", m.APIKeyEnv}} {
		if setting[1] != "" {
			fmt.Fprintln(&lines, Line(setting[0], setting[1]))
		}
	}
	if m.Command != nil {
		fmt.Fprintln(&lines, Line("command", m.Command))
	}
	if m.Parallel != 0 {
		fmt.Fprintln(&lines, Line("parallel", m.Parallel))
	}
	return lines.String()
}

// Line returns the line of TOML that sets a key. TOML reads these values in JSON's spelling.
func Line[T string | []string | int](key string, value T) string {
	return key + " = " + string(jsonscan.MustMarshal(value))
}
