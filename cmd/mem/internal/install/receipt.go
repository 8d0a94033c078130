package install

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/userfile"
)

// receipt lists the files and folders that installs made, which are the only
// ones that an uninstall may delete.
type receipt struct {
	Paths []string `json:"made"`
	// Empty names the files, objects and arrays that an install found with nothing in
	// them, which an uninstall leaves so.
	Empty []string `json:"found_empty,omitempty"`
	// Versioned names the files to which an install added the key "version".
	Versioned []string `json:"added_version,omitempty"`

	file string
	// loaded is the receipt as it was found, in JSON.
	loaded []byte
}

// loadReceipt never fails: without a receipt, an emptied file is just left behind.
func loadReceipt(home string) receipt {
	file := filepath.Join(home, "installed.json")
	r := userfile.ReadJSON[receipt](file)
	r.file, r.loaded = file, jsonscan.MustMarshal(r)
	return r
}

// remove deletes a file, and the folders that were made for it if they are now empty.
func (r *receipt) remove(path string) error {
	if err := os.Remove(path); err != nil {
		return err
	}
	for {
		r.Paths = lists.Without(r.Paths, []string{path})
		if path = filepath.Dir(path); !slices.Contains(r.Paths, path) || os.Remove(path) != nil {
			return nil
		}
	}
}

func (r *receipt) save() error {
	if slices.Equal(jsonscan.MustMarshal(r), r.loaded) {
		return nil
	}
	return userfile.WriteJSON(r.file, r)
}
