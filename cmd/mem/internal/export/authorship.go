package export

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/userfile"
)

// Authorship remembers which lines of each file this machine exported, since those
// are the only ones that it may take out again. It holds hashes, and no text.
// If it is lost, every line counts as someone else's.
type Authorship struct {
	// Home is the folder of the stores, and Root the top of the project's checkout.
	Home, Project, Root string
}

// path returns where an export's hashes are kept. The same file in another checkout of the project has the same.
func (a Authorship) path(exported string) string {
	name, _ := filepath.Abs(userfile.Target(exported)) // with no working folder, the export has failed already
	if dir, err := filepath.EvalSymlinks(filepath.Dir(name)); err == nil {
		name = filepath.Join(dir, filepath.Base(name))
	}
	if inside, err := filepath.Rel(a.Root, name); err == nil && filepath.IsLocal(inside) {
		name = inside
	}
	return filepath.Join(a.Home, "exports", a.Project, idOf(name))
}

func (a Authorship) read(exported string) (map[string]bool, error) {
	data, err := userfile.Read(a.path(exported))
	return lists.Set(strings.Fields(string(data))), err
}

func (a Authorship) write(exported string, ids map[string]bool) error {
	return userfile.Write(a.path(exported), []byte(strings.Join(slices.Sorted(maps.Keys(ids)), "\n")+"\n"), 0o600)
}
