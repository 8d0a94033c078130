package transcript

import (
	"bytes"
	"context"
	"slices"
)

// Header is what a transcript says of itself. What it does not say is empty.
type Header struct {
	Format, Session string
	// Path is what reads this session: its file, or "FILE#SESSION" for one in a database.
	Path string
	// Dir is the folder that the session started in.
	Dir string
	// ProjectHash is a digest of the project's path, for a host that keeps no more of it.
	ProjectHash string
	// RemoteURL is as the host wrote it, and so may hold a password.
	RemoteURL, Commit, Branch string
	// FirstRecord is the number, in the host's count, at which this file takes over from an earlier one.
	FirstRecord int
}

// Heads reads no more of a file than it takes to learn its header. A database
// has one for each session.
func (fs Formats) Heads(path string) ([]Header, error) {
	if isDatabase(path) {
		return fs.databaseHeads(path)
	}
	b := fs.newBuilder(path)
	b.headOnly, b.Header.Path = true, path
	if err := readFile(context.Background(), b); err != nil {
		return nil, err
	}
	return []Header{b.Header}, nil
}

// headOfWhole reads the header of a file that is one object with the messages
// last, by closing the object where they start. It reports whether that worked.
func headOfWhole(src *source, b *Builder) bool {
	start, _, found := bytes.Cut(src.data[:min(len(src.data), sniffSize)], []byte(`"messages"`))
	if !found {
		return false
	}
	v, err := src.parser.Parse(slices.Concat(start, []byte(`"messages":[]}`)))
	if err != nil {
		return false
	}
	if format := detect(v, b); format != nil {
		format.Read(&Record{Value: v, Line: 1})
	}
	return b.Done()
}
