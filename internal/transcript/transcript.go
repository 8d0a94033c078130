// Package transcript turns agents' transcripts, documents and commit messages
// into rows.
//
// A file's format is detected by its content. Each host brings a [Format],
// whose reader knows only where that host keeps things, and tells a [Builder]
// what was said and done. The builder does all that is common: origins, cutting,
// redaction, and leaving out what mem itself wrote.
package transcript

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/memory"
)

// The formats that are no host's, as [File.Format] and a row's Host name them.
const (
	FormatMessages = "messages" // OpenAI's or Anthropic's
	FormatDocument = "document" // Markdown or plain text
)

// Format is what it takes to read one host's files. Any part may be left out.
type Format struct {
	// Name is what rows and commands call the host.
	Name string
	// IsRecord recognises a JSON record of the host's, and NewReader reads a file of them.
	IsRecord  func(v jsonscan.Value) bool
	NewReader func(b *Builder) Reader
	// IsMessage recognises the host by a message in OpenAI's or Anthropic's form, and
	// NewDialect reads that one and all that follow.
	IsMessage  func(message jsonscan.Value) bool
	NewDialect func(b *Builder) Dialect
	// IsText recognises a transcript that is not JSON, and ReadText reads it.
	IsText   func(content, fileName string) bool
	ReadText func(content string, firstLine int, b *Builder)
	Database *Database

	// Deletes says that the host takes the turns that are undone out of its transcript.
	Deletes bool
	// Part is for a host that goes on in a new file after an undo, and leaves the old one as it is.
	// It tells from a file's name its session, and a key that sorts that session's files by age.
	Part func(fileName string) (session, key string)
	// Refusal splits the host's notice that the user refused a call, if that is what
	// the error of a failed call is, from the words that the user typed with it.
	Refusal  func(tool, output string) (notice, words string)
	Injected Injected

	// Hidden is the name, with its dot, of a folder that is worth entering for the host's transcripts.
	Hidden string
	// SideFiles and SideFolders are patterns for what lies beside transcripts and is none.
	SideFiles, SideFolders []string
	// IsSide knows those that their name does not give away. Siblings are the names in the same folder.
	IsSide func(path string, siblings []string) bool
}

// Vocabulary is the hosts' words for their tools and commands. It holds in every
// format, since messages get exported from one to another.
type Vocabulary struct {
	// Describe says what a call does. freeform is its input if that is not an object.
	Describe func(tool string, input jsonscan.Value, freeform string) Invocation
	// Outcome takes a host's wrapping off a tool's output, and reports whether the call failed or, by that output, was refused.
	Outcome func(action memory.Action, output string, failed bool) (string, bool)
	// Reminder names the element that a host adds to a tool's output.
	Reminder string
	// Compactions are the slash commands that compact a session.
	Compactions []string
}

// Formats reads files in the hosts' formats, and in the two that are no host's.
type Formats struct {
	Hosts []*Format
	Vocabulary
}

// ErrUnknownFormat is wrapped by the error for a file that is neither a
// transcript nor a document.
var ErrUnknownFormat = errors.New("unknown format")

// File is what was read from one file.
type File struct {
	// Format is empty for a file with nothing but white space in it.
	Format string
	Rows   []memory.Row
	Skips  []Skip
	contents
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
func (fs Formats) Read(ctx context.Context, path string) (File, error) {
	return fs.ReadFound(ctx, Found{Path: path})
}

// ReadFound is like [Formats.Read], and leaves out what the other files of the walk take back.
func (fs Formats) ReadFound(ctx context.Context, found Found) (File, error) {
	b := fs.newBuilder(found.Path)
	if found.Superseded {
		b.UndoneFrom = found.UndoneFrom
	}
	if err := readFile(ctx, b); err != nil {
		return File{}, err
	}
	return b.file(), nil
}

// readFile tells b all that its source holds.
func readFile(ctx context.Context, b *Builder) error {
	err := readByShape(ctx, b)
	if err == nil && b.held > maxHeld {
		return errTooMuch
	}
	return err
}

func readByShape(ctx context.Context, b *Builder) error {
	path, session := splitSession(b.Next.Source)
	if session != "" && isDatabase(path) {
		return readDatabase(ctx, b)
	}
	src, err := openSource(b.Next.Source)
	if err != nil {
		return err
	}
	defer src.Close()
	if !src.skipSpace() {
		return src.failure()
	}
	switch start := src.data[:min(len(src.data), sniffSize)]; {
	case bytes.HasPrefix(start, []byte(sqliteMagic)):
		return readDatabase(ctx, b)
	case isJSON(start, filepath.Ext(b.Next.Source)):
		if b.headOnly && headOfWhole(src, b) {
			return nil
		}
		return readJSON(ctx, src, b)
	case isBinary(start):
		return unknown("a binary file")
	}
	return readText(ctx, src, b)
}

func unknown(cause string) error { return fmt.Errorf("%w: %s", ErrUnknownFormat, cause) }
