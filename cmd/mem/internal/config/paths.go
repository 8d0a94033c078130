package config

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// Path returns the user's settings file, and whether the user chose it, by the
// flag whose value is given or by MEM_CONFIG. With no home folder it is empty.
func Path(flag string) (path string, chosen bool) {
	if path = cmp.Or(flag, os.Getenv("MEM_CONFIG")); path != "" {
		return path, true
	}
	if dir := xdg("XDG_CONFIG_HOME", ".config"); dir != "" {
		return filepath.Join(dir, "config.toml"), false
	}
	return "", false
}

// Home returns the folder that holds the stores.
func Home() (string, error) {
	home := cmp.Or(os.Getenv("MEM_HOME"), xdg("XDG_DATA_HOME", ".local/share"))
	if home == "" {
		return "", errors.New("there is nowhere to keep the store: set MEM_HOME or HOME")
	}
	return filepath.Abs(home)
}

// xdg returns mem's folder in a base directory. The specification says to ignore a relative one.
func xdg(variable, fallback string) string {
	if base := os.Getenv(variable); filepath.IsAbs(base) {
		return filepath.Join(base, "mem")
	}
	if home, err := os.UserHomeDir(); err == nil {
		return filepath.Join(home, fallback, "mem")
	}
	return ""
}

// ResolvePath resolves a path in the settings: ~ is the home folder, and a
// relative path starts beside the settings file.
func (c *Config) ResolvePath(path string) string {
	if path = UnderHome(path); filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(filepath.Dir(c.Path), path)
}

// UnderHome replaces a leading ~ with the user's home folder.
func UnderHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		return home + path[1:]
	}
	return path
}
