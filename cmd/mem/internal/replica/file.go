package replica

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/text"
)

// A file is named KIND-TIME-DIGEST.json, with .age after that if it is encrypted. The
// digest is of its bytes, so one that is half copied or damaged is known for it.

// format is the version of the files that this package writes.
const format = 1

// maxFile is far above the size of any file that is written.
const maxFile = 256 << 20

type kind string

// The kinds of files.
const (
	kindProject     kind = "project"
	kindForgotten   kind = "forgotten"
	kindCorrections kind = "corrections"
	kindRows        kind = "rows"
)

var fileName = text.Pattern(`^(project|forgotten|corrections|rows)-(\d{8}T\d{6}\.\d{9}Z)-([0-9a-f]{32})\.json(\.age)?$`)

// tempPrefix begins the name of a file until it is whole.
const tempPrefix = ".mem-"

// Why a file is passed over.
var (
	errForeign  = errors.New("it is not one of mem's")
	errDamaged  = errors.New("it is half copied or damaged; if it stays so, delete it, and a machine that has its content sends that again")
	errNewer    = errors.New("it was written by a newer version of mem")
	errNoKey    = errors.New("it is encrypted")
	errWrongKey = errors.New("it is encrypted with another key")
	errPlain    = errors.New("it is not encrypted; give the key to the machine that wrote it")
)

// file is a file on a shelf, unread.
type file struct {
	// name is its path within the folder.
	name            string
	kind            kind
	written, digest string
	encrypted       bool
	stamp           stamp
}

// stamp changes when a file does, which none should.
type stamp struct{ Size, Modified int64 }

func fileOf(shelf string, info fs.FileInfo) (file, bool) {
	parts := fileName().FindStringSubmatch(info.Name())
	if parts == nil || !info.Mode().IsRegular() || info.Size() > maxFile {
		return file{}, false
	}
	return file{filepath.Join(shelf, info.Name()), kind(parts[1]), parts[2], parts[3], parts[4] != "", stamp{info.Size(), info.ModTime().UnixNano()}}, true
}

func (f file) shelf() string { return filepath.Dir(f.name) }

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

// read returns a file's content, or why it is to be passed over.
func (f *Folder) read(file file) (content, error) {
	data, err := os.ReadFile(filepath.Join(f.Path, file.name))
	if err != nil {
		return content{}, err
	}
	whole := digest(data) == file.digest
	switch {
	case file.encrypted && !whole:
		return content{}, errDamaged
	case file.encrypted && f.key == nil:
		return content{}, errNoKey
	case file.encrypted:
		if data, err = f.key.decrypt(data); err != nil {
			return content{}, errWrongKey
		}
	case f.key != nil:
		// Anyone who can write to the folder could have written it.
		return content{}, errPlain
	}
	// A value of the wrong type, as a later format may have, leaves the other fields decoded.
	var c content
	err = json.Unmarshal(data, &c)
	switch {
	case c.Format > format:
		return content{}, errNewer
	case !whole || err != nil || !c.valid():
		return content{}, errDamaged
	}
	return c, nil
}

// write adds a file to a shelf. Others see all of it or none.
func (f *Folder) write(shelf string, kind kind, c content) (file, error) {
	c.Format = format
	data, err := jsonscan.Marshal(c)
	data, extension := append(data, '\n'), ".json"
	if err == nil && f.key != nil {
		data, err = f.key.encrypt(data)
		extension += ".age"
	}
	// The folder itself is not made: it may be a share that has just been unmounted.
	dir := filepath.Join(f.Path, shelf)
	if mkdirErr := os.Mkdir(dir, disk.DirMode); !errors.Is(mkdirErr, fs.ErrExist) {
		err = errors.Join(err, mkdirErr)
	}
	if err != nil {
		return file{}, err
	}

	name := fmt.Sprintf("%s-%s-%s%s", kind, time.Now().UTC().Format("20060102T150405.000000000Z"), digest(data), extension)
	temp, path := filepath.Join(dir, tempPrefix+name+disk.TempSuffix), filepath.Join(dir, name)
	// Shares often cannot sync a folder, and need not: what a crash loses is sent again.
	if err = create(temp, data); err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		return file{}, errors.Join(err, disk.Remove(temp))
	}
	info, err := os.Stat(path)
	if err != nil {
		return file{}, err
	}
	written, _ := fileOf(shelf, info)
	return written, nil
}

func create(path string, data []byte) error {
	f, err := disk.Create(path)
	if err != nil {
		return err
	}
	if _, err = f.Write(data); err == nil {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}
