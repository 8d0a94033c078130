package config

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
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
