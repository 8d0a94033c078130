package replica

import (
	"bytes"
	"crypto/rand"
	"encoding/gob"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/memory"
)

// Link is a folder that a project has been synced with.
type Link struct {
	Folder string
	// KeyFile is empty if the folder is not encrypted.
	KeyFile string
}

// inventory is what this machine knows of a project in one folder. It holds no text.
// If it is lost, the next sync reads every file again, and starts a new shelf.
type inventory struct {
	// Shelf is this machine's.
	Shelf string
	// Announced says that the user has been told what the folder holds.
	Announced bool
	// Files are those that were read or written, by name.
	Files map[string]known

	path string
	link Link
}

// known is a file that was whole when it had this stamp.
type known struct {
	Stamp stamp
	Items []item
}

// Links returns the folders that the named projects have been synced with, or with none named any project.
func Links(home string, projects ...string) (links []Link) {
	paths, _ := fs.Glob(os.DirFS(home), "sync/*/*.gob") // the pattern is valid
	for _, path := range paths {
		if len(projects) > 0 && !slices.Contains(projects, filepath.Base(filepath.Dir(path))) {
			continue
		}
		var link Link
		if f, err := os.Open(filepath.Join(home, path)); err == nil {
			// The link comes first in the file, and the rest need not be read.
			if gob.NewDecoder(f).Decode(&link) == nil && !slices.Contains(links, link) {
				links = append(links, link)
			}
			_ = f.Close() // it was only read
		}
	}
	return links
}

// loadInventory returns a project's inventory of a folder, or a new one.
func loadInventory(home, project string, f *Folder) *inventory {
	inv := &inventory{Files: map[string]known{}}
	path := filepath.Join(home, "sync", project, memory.Digest(f.Path).Short()+".gob")
	data, _ := os.ReadFile(path) // one that cannot be read is as good as lost
	if decoder := gob.NewDecoder(bytes.NewReader(data)); decoder.Decode(new(Link)) != nil || decoder.Decode(inv) != nil || !shelfName().MatchString(inv.Shelf) {
		inv = &inventory{Shelf: "mem-" + strings.ToLower(rand.Text()[:16]), Files: map[string]known{}}
	}
	if inv.path, inv.link.Folder = path, f.Path; f.key != nil {
		inv.link.KeyFile = f.key.file
	}
	return inv
}

func (inv *inventory) save() error {
	return disk.Replace(inv.path, func(w io.Writer) error {
		encoder := gob.NewEncoder(w)
		return errors.Join(encoder.Encode(inv.link), encoder.Encode(inv))
	})
}
