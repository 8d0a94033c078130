package git

import (
	"bytes"
	"encoding/binary"
	"path/filepath"
	"slices"
)

// Tracked returns the files under git's control whose paths end in one of the
// endings, and false if that cannot be told. It reads git's index itself, which
// takes a fraction of the time that git would in a large repository.
func (c Checkout) Tracked(endings []string) (files []string, ok bool) {
	index := readFile(filepath.Join(c.Dir, "index"))
	if index == nil { // Nothing was ever added.
		return nil, true
	}
	hashSize := 20
	if bytes.Contains(readFile(filepath.Join(c.Common, "config")), []byte("objectformat = sha256")) {
		hashSize = 32
	}
	ok = eachIndexed(index, hashSize, func(path []byte) {
		if slices.ContainsFunc(endings, func(ending string) bool { return string(path[max(0, len(path)-len(ending)):]) == ending }) {
			files = append(files, string(path))
		}
	})
	return files, ok
}

// eachIndexed visits the paths in an index of version 2, 3 or 4, as gitformat-index(5)
// describes it, and reports whether those were all of the checkout's files.
func eachIndexed(index []byte, hashSize int, visit func(path []byte)) bool {
	const headerSize, statSize, extendedFlag, skipWorktreeFlag = 12, 40, 0x40, 0x40
	if len(index) < headerSize || string(index[:4]) != "DIRC" {
		return false
	}
	version, count, rest := binary.BigEndian.Uint32(index[4:]), binary.BigEndian.Uint32(index[8:]), index[headerSize:]
	var path []byte
	for range count {
		start := statSize + hashSize + 2
		if len(rest) <= start+2 {
			return false
		}
		if rest[start-2]&extendedFlag != 0 {
			if rest[start]&skipWorktreeFlag != 0 {
				return false // A sparse checkout lacks files that the project has.
			}
			start += 2
		}
		drop := len(path)
		if version == 4 {
			// A path is the one before, less so many bytes, and then some more.
			drop = int(rest[start] & 0x7f)
			for ; rest[start] >= 0x80 && start+1 < len(rest) && drop <= len(path); start++ {
				drop = (drop+1)<<7 | int(rest[start+1]&0x7f)
			}
			start++
		}
		length := bytes.IndexByte(rest[start:], 0)
		if length < 0 || drop > len(path) {
			return false
		}
		path = append(path[:len(path)-drop], rest[start:start+length]...)
		visit(path)
		size := start + length + 1
		if version < 4 {
			size = (size + 7) &^ 7
		}
		rest = rest[min(size, len(rest)):]
	}
	// A split index has most of its paths in another file.
	return version >= 2 && version <= 4 && !bytes.Contains(rest[:min(len(rest), 64)], []byte("link"))
}
