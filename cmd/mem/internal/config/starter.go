package config

import (
	_ "embed"
	"errors"
	"io/fs"
	"os"

	"github.com/mem-engine/mem/internal/disk"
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
