package install

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/mem-engine/mem/internal/userfile"
)

// receipt lists the files and folders that installs made, which are the only
// ones that an uninstall may delete.
type receipt struct {
	Paths []string `json:"made"`
	// Empty names the files, objects and arrays that an install found with nothing in
	// them, which an uninstall leaves so.
	Empty []string `json:"found_empty,omitempty"`

	file    string
	changed bool
}

// loadReceipt never fails: without a receipt, an emptied file is just left behind.
func loadReceipt(home string) receipt {
	r := receipt{file: filepath.Join(home, "installed.json")}
	if data, err := userfile.Read(r.file); err != nil || json.Unmarshal(data, &r) != nil {
		r.Paths, r.Empty = nil, nil
	}
	return r
}

func (r *receipt) add(list *[]string, value string) {
	if !slices.Contains(*list, value) {
		*list, r.changed = append(*list, value), true
	}
}

// remove deletes a file, and the folders that were made for it if they are now empty.
func (r *receipt) remove(path string) error {
	if err := os.Remove(path); err != nil {
		return err
	}
	for {
		r.Paths, r.changed = slices.DeleteFunc(r.Paths, func(made string) bool { return made == path }), true
		if path = filepath.Dir(path); !slices.Contains(r.Paths, path) || os.Remove(path) != nil {
			return nil
		}
	}
}

func (r *receipt) save() error {
	if !r.changed {
		return nil
	}
	data, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	return userfile.Write(r.file, append(data, '\n'), 0o600)
}
