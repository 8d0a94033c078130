package config

import (
	"errors"
	"fmt"
	"path/filepath"
)

// Sync is the [sync] table.
type Sync struct {
	// Folder is where the background update syncs, and `mem sync` if it is given no other.
	Folder string `toml:"folder"`
	// KeyFile holds the key that encrypts it.
	KeyFile string `toml:"key_file"`
}

func (s Sync) validate() error {
	return errors.Join(absolute("sync.folder", s.Folder), absolute("sync.key_file", s.KeyFile))
}

func absolute(key, path string) error {
	if path != "" && !filepath.IsAbs(UnderHome(path)) {
		return fmt.Errorf("%s is %q, but must start with / or ~/", key, path)
	}
	return nil
}
