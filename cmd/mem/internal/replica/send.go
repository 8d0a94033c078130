package replica

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/redact"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// fileChars is about how much text a file of rows holds. A file that holds anything
// forgotten is replaced whole, and a small one is less often met half copied.
const fileChars = 1 << 20

// send adds to the folder what it lacks, and then deletes the files that must go.
func (x *syncRun) send(ctx context.Context, st *store.Store, own content, rows []store.RowInfo) error {
	x.readNew(kindProject)
	there, spent := x.sortOut()
	if err := x.removeTemporary(len(spent) > 0); err != nil {
		return err
	}
	if len(rows)+len(own.items()) == 0 {
		return nil
	}
	if id, ok := x.Folder.shelves[x.inventory.Shelf]; !ok || !id.equal(x.project.Identity) {
		if err := x.add(kindProject, content{Project: x.project.Identity}); err != nil {
			return err
		}
		x.Folder.shelves[x.inventory.Shelf] = x.project.Identity
		x.Skipped = slices.DeleteFunc(x.Skipped, func(s Skipped) bool { return filepath.Base(s.File) == x.inventory.Shelf })
	}

	forgotten := own.forgottenOutside(there)
	if err := x.add(kindForgotten, forgotten); err != nil {
		return err
	}
	x.report.Sent.Forgotten = len(forgotten.items())
	corrections := lacking(there, own.Corrections, correction.item)
	if err := x.add(kindCorrections, content{Corrections: corrections}); err != nil {
		return err
	}
	x.report.Sent.Corrections = len(corrections)
	if err := x.sendRows(ctx, st, lacking(there, rows, func(row store.RowInfo) item { return rowItem(row.SHA, row.Closing) })); err != nil {
		return err
	}

	for _, name := range spent {
		if err := disk.Remove(filepath.Join(x.Path, name)); err != nil {
			return err
		}
		if x.holdsBarred(x.inventory.Files[name]) {
			x.report.Deleted++
		}
		delete(x.inventory.Files, name)
	}
	return nil
}

// sortOut returns the items that need not be sent, and the files to delete: those that hold
// anything forgotten, and this machine's own that have become unusable. It reports the rest that are.
func (x *syncRun) sortOut() (there items, spent []string) {
	there = items{}
	gone := maps.Clone(x.inventory.Files)
	unknownErasure := false
	for _, file := range x.files {
		was, read := x.inventory.Files[file.name]
		why := x.unusable[file.name]
		replace := file.shelf() == x.inventory.Shelf && (errors.Is(why, errDamaged) || errors.Is(why, errPlain))
		switch {
		case errors.Is(why, fs.ErrNotExist):
			continue
		case read && x.accountsFor(was) && (replace || x.holdsBarred(was)):
			spent = append(spent, file.name)
		case why != nil:
			x.report.Skipped = append(x.report.Skipped, x.skipped(file.name, why))
			unknownErasure = unknownErasure || file.kind == kindForgotten && !read
		default:
			there.add(was.Items...)
		}
		delete(gone, file.name)
	}
	for name, was := range gone {
		if unknownErasure {
			// It may have been deleted for what it held, which must not be put back.
			there.add(was.Items...)
		} else {
			delete(x.inventory.Files, name)
		}
	}
	return there, spent
}

func (x *syncRun) holdsBarred(file known) bool {
	return slices.ContainsFunc(file.Items, func(one item) bool { return x.barred[one] })
}

// removeTemporary deletes what a sync that was killed left half written on this machine's
// shelf. Once anything is forgotten it does so on every shelf, since these files cannot be checked.
func (x *syncRun) removeTemporary(everywhere bool) error {
	for _, shelf := range x.shelves {
		entries, _ := os.ReadDir(filepath.Join(x.Path, shelf)) // listFiles has read it
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), tempPrefix) && (everywhere || shelf == x.inventory.Shelf) {
				if err := disk.Remove(filepath.Join(x.Path, shelf, entry.Name())); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (x *syncRun) sendRows(ctx context.Context, st *store.Store, infos []store.RowInfo) error {
	const perRow = 300 // what a row takes besides its text
	disowned, err := st.Disowned()
	if err != nil {
		return err
	}
	for len(infos) > 0 {
		n := 0
		// The rows of a line stay together, since nothing else says in which order they come.
		for size := 0; n < len(infos) && (size < fileChars || infos[n].Line == infos[n-1].Line && size < 16*fileChars); n++ {
			size += infos[n].Chars + perRow
		}
		rows, err := st.ReadRows(infos[:n])
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		// A row that was replaced for the secret in it stays on this machine.
		rows = slices.DeleteFunc(rows, func(row memory.Row) bool { return disowned[row.SHA] && redact.Text(row.Text) != row.Text })
		if err := x.add(kindRows, content{Rows: rows}); err != nil {
			return err
		}
		infos, x.report.Sent.Rows = infos[n:], x.report.Sent.Rows+len(rows)
	}
	return nil
}

// add puts a file on this machine's shelf, unless it would be empty.
func (x *syncRun) add(kind kind, c content) error {
	all := c.items()
	if len(all) == 0 && kind != kindProject {
		return nil
	}
	file, err := x.write(x.inventory.Shelf, kind, c)
	if err == nil {
		x.inventory.Files[file.name] = known{file.stamp, all}
	}
	return err
}
