package disk

import (
	"io/fs"
	"os"
	"syscall"
)

// Mapping is a file's content, mapped read-only into memory. The file may be
// appended to or replaced meanwhile, but not cut: reading what is gone is fatal.
type Mapping struct{ Bytes []byte }

// Map maps the whole of a file.
func Map(path string) (*Mapping, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil || info.Size() == 0 {
		return &Mapping{}, err
	}
	data, err := syscall.Mmap(int(f.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_SHARED)
	if err != nil {
		return nil, &fs.PathError{Op: "map", Path: path, Err: err}
	}
	return &Mapping{data}, nil
}

// Close ends the mapping. Nothing that points into it may be used afterwards.
func (m *Mapping) Close() error {
	data := m.Bytes
	if m.Bytes = nil; data == nil {
		return nil
	}
	return syscall.Munmap(data)
}
