// Package transcript turns agents' transcripts, documents and commit messages
// into rows.
//
// A file's format is detected by its content. Each format has a reader that
// knows only where that host keeps things, and tells a builder what was said
// and done. The builder does all that is common: origins, cutting, redaction,
// and leaving out what mem itself wrote.
package transcript

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/mem-engine/mem/memory"
)

// The formats, as [File.Format] and a row's Host name them.
const (
	FormatClaude   = "claude"
	FormatCodex    = "codex"
	FormatPi       = "pi"
	FormatGemini   = "gemini"
	FormatOpencode = "opencode"
	FormatAider    = "aider"
	FormatMessages = "messages" // OpenAI's or Anthropic's
	FormatDocument = "document" // Markdown or plain text
)

// ErrUnknownFormat is wrapped by the error for a file that is neither a
// transcript nor a document.
var ErrUnknownFormat = errors.New("unknown format")

// File is what was read from one file.
type File struct {
	// Format is empty for a file with nothing but white space in it.
	Format string
	Rows   []memory.Row
	Skips  []Skip
}

// Skip counts the records of a file that were passed over for one reason.
type Skip struct {
	Line   int // of the first
	Reason string
	Count  int
}

// Read returns a file's rows in file order, ready to store: printable UTF-8,
// redacted, cut, and with their shas. Its errors leave naming the file to the
// caller. It is safe for concurrent use.
func Read(ctx context.Context, path string) (File, error) {
	b := newBuilder(path)
	if err := readFile(ctx, b); err != nil {
		return File{}, err
	}
	return b.file(), nil
}

// readFile tells b all that its source holds.
func readFile(ctx context.Context, b *builder) error {
	if err := readByShape(ctx, b); err != nil {
		return err
	}
	if b.held > maxHeld {
		return errTooMuch
	}
	return nil
}

func readByShape(ctx context.Context, b *builder) error {
	path, session := splitSession(b.next.Source)
	if session != "" && isDatabase(path) {
		return readDatabase(ctx, b)
	}
	src, err := openSource(b.next.Source)
	if err != nil {
		return err
	}
	defer src.Close()
	switch src.shape(filepath.Ext(b.next.Source)) {
	case shapeEmpty:
		return src.failure()
	case shapeSQLite:
		return readDatabase(ctx, b)
	case shapeBinary:
		return unknown("a binary file")
	case shapeJSON:
		if b.headOnly && headOfWhole(src, b) {
			return nil
		}
		return readJSON(ctx, src, b)
	}
	return readText(ctx, src, b)
}

func unknown(cause string) error { return fmt.Errorf("%w: %s", ErrUnknownFormat, cause) }
