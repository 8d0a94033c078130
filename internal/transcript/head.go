package transcript

import (
	"bytes"
	"context"
	"slices"
)

// Header is what a transcript says of itself. What it does not say is empty.
type Header struct {
	Format, Session string
	// Dir is the folder that the session started in.
	Dir string
	// ProjectHash is the SHA-256 of the project's path, which is all that Gemini CLI keeps of it.
	ProjectHash string
	// RemoteURL is as the host wrote it, and so may hold a password.
	RemoteURL, Commit, Branch string
}

// Head reads no more of a file than it takes to learn its header.
func Head(path string) (Header, error) {
	b := newBuilder(path)
	b.headOnly = true
	if err := readFile(context.Background(), b); err != nil {
		return Header{}, err
	}
	return b.header, nil
}

// headOfWhole reads the header of a file that is one object with the messages
// last, by closing the object where they start. It reports whether that worked.
func headOfWhole(src *source, b *builder) bool {
	start, _, found := bytes.Cut(src.data[:min(len(src.data), sniffSize)], []byte(`"messages"`))
	if !found {
		return false
	}
	v, err := src.parser.Parse(slices.Concat(start, []byte(`"messages":[]}`)))
	if err != nil {
		return false
	}
	if format := detect(v, b); format != nil {
		format.read(&record{Value: v, line: 1})
	}
	return b.done()
}
