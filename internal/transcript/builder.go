package transcript

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/memory"
)

// Builder makes rows of what a reader finds. A reader calls Begin for each
// message, then a method for each thing in it.
type Builder struct {
	Header Header
	// Next has the fields that the coming rows share.
	Next   memory.Row
	Origin string  // of the current message
	Block  int     // the index, in that message, of the block being read
	Whole  *Keeper // nil unless the messages are wanted whole
	// Headless says that the host was started by a program or a script.
	Headless bool
	// Rewritten says that the host writes the file anew, whole, and drops only what was undone.
	Rewritten bool
	// UndoneFrom is the number, in the host's count, of the first record that a later part of the session takes back.
	UndoneFrom int

	contents
	rows     []memory.Row
	skips    []Skip
	messages []span
	interim  map[int]bool // the rows that are known to close no turn, by index
	lastSaid int          // the index of the latest words of the user or the agent
	calls    map[string]*Invocation

	// placed says that the origin is only a place in the file, which another file has too.
	placed bool

	prompted bool // a first prompt was seen
	ignored  bool // and it was mem's own, or that of another program that studies sessions

	unfinished bool // the last record is half written

	held int // about how many bytes all this takes

	headOnly bool // stop once the header is known

	arguments jsonscan.Parser // for JSON inside strings
}

// span says which rows came from one message: those up to the next message's first.
type span struct {
	firstRow int
	void     bool // rewound, and so no longer part of the conversation
}

// What one file may fill of memory, and what a row and a record count for besides their text.
const maxHeld, rowWeight, recordWeight = 256 << 20, 1200, 64

var errTooMuch = errors.New("too much for one file: about 200,000 rows, or 256 MB of them; split it")

func (fs Formats) newBuilder(path string) *Builder {
	return &Builder{Next: memory.Row{Source: path}, UndoneFrom: math.MaxInt, lastSaid: -1, interim: map[int]bool{}, calls: map[string]*Invocation{},
		contents: contents{formats: fs, sessions: map[string]bool{}, origins: map[string]bool{}, places: map[timeAndLine]bool{}}}
}

// Done reports whether reading more would be of no use.
func (b *Builder) Done() bool {
	return b.held > maxHeld || b.headOnly && (b.Header.Dir != "" || b.Header.ProjectHash != "" || len(b.rows) > 0)
}

// UniqueID is the length from which an id is trusted to be unique beyond its file.
const UniqueID = 16

// Begin starts a message and returns its number. id is the host's own, if it has one.
// A message with no time takes that of the one before, so as to be read after it.
func (b *Builder) Begin(id string, at time.Time, line int) int {
	if !at.IsZero() {
		b.Next.Time = at
	}
	b.Next.Line, b.Block = line, 0
	b.placed = at.IsZero() && len(id) < UniqueID
	switch {
	case id == "":
		b.Origin = ShortDigest(Stamp(at), b.Origin)
	case len(id) < UniqueID:
		b.Origin = ShortDigest(Stamp(at), id)
	case len(id) > 3*UniqueID || Field(id) != id:
		b.Origin = ShortDigest(id)
	default:
		b.Origin = id
	}
	b.origins[b.Origin] = b.placed
	b.Pass(at, line)
	b.messages = append(b.messages, span{firstRow: len(b.rows)})
	return len(b.messages) - 1
}

// Pass notes that the file holds a message which is not begun, or not at this time.
func (b *Builder) Pass(at time.Time, line int) {
	b.sessions[b.Next.Session] = true
	if !at.IsZero() {
		b.places[timeAndLine{at.UnixMilli(), line}] = true
	}
	if at.After(b.latest) {
		b.latest = at
	}
}

// Messages returns how many messages have been begun, which is the number of the next.
func (b *Builder) Messages() int { return len(b.messages) }

// Rewind takes back the messages from the given number on.
func (b *Builder) Rewind(from int) { b.Void(from, len(b.messages)) }

// Void takes back the messages whose numbers are in [from, to).
func (b *Builder) Void(from, to int) {
	for i := from; i < to; i++ {
		b.messages[i].void = true
	}
}

// Hold counts bytes that a reader keeps against the limit for one file.
func (b *Builder) Hold(size int) { b.held += recordWeight + size }

// ShortDigest returns a hash of the fields that is short enough for an id.
func ShortDigest(fields ...string) string {
	return strings.Clone(string(memory.Digest(fields...)[:32]))
}

// SetSession names the session of the coming rows.
func (b *Builder) SetSession(id string) {
	if id != "" && id != b.Next.Session {
		b.Next.Session = Field(id)
		b.Header.Session = b.Next.Session
	}
}

// RenameSession puts all rows so far into the given session.
func (b *Builder) RenameSession(id string) {
	b.Header.Session, b.sessions[id] = id, true
	for i := range b.rows {
		b.rows[i].Session = id
	}
}

// SetDir sets the working folder of the coming rows.
func (b *Builder) SetDir(dir string) { setField(&b.Next.Dir, &b.Header.Dir, dir) }

// SetBranch sets the git branch of the coming rows.
func (b *Builder) SetBranch(branch string) { setField(&b.Next.Branch, &b.Header.Branch, branch) }

// setField keeps the latest value for rows and the first for the header.
func setField(latest, first *string, value string) {
	if value != "" && value != *latest {
		*latest = Field(value)
	}
	if *first == "" {
		*first = *latest
	}
}

// row starts a row of the current block, for add to finish.
func (b *Builder) row(role memory.Role, text string) memory.Row {
	row := b.Next
	row.Role, row.Text = role, text
	return row
}

// shortReply is the size of a reply such as "yes", "option 2" or "go ahead".
const shortReply = 8

// add keeps a row, whose text must be fit to store, unless that is empty.
func (b *Builder) add(row memory.Row) {
	if row.Text == "" || b.ignored {
		return
	}
	if b.held += rowWeight + len(row.Text); b.held > maxHeld {
		return
	}
	row.Text = strings.Clone(row.Text) // it may be a small part of a large string
	row.Host = b.Header.Format
	row.Origin = b.Origin + ":" + strconv.Itoa(b.Block)
	if b.placed && row.Role == memory.RoleUser && len(b.rows) > 0 && len(row.Text) <= shortReply {
		// Such a reply means nothing but what it answers, so that has to tell it from another file's.
		row.Origin = ShortDigest(row.Origin, string(b.rows[len(b.rows)-1].SHA))
	}
	row.SHA = row.Sum()
	if !row.Subagent && (row.Role == memory.RoleAssistant || row.Role == memory.RoleUser) {
		b.lastSaid = len(b.rows)
	}
	b.rows = append(b.rows, row)
}

// file ends the reading.
func (b *Builder) file() File {
	if b.ignored {
		b.rows, b.messages, b.skips = nil, nil, nil
	}
	b.settle()
	rows := slices.DeleteFunc(b.rows, func(row memory.Row) bool { return row.SHA == "" })
	whole := len(b.skips) == 0 && !b.unfinished
	b.rewritten = whole && b.Rewritten
	b.deletes = whole && slices.ContainsFunc(b.formats.Hosts, func(f *Format) bool { return f.Deletes && f.Name == b.Header.Format })
	return File{Format: b.Header.Format, Rows: rows, Skips: b.skips, contents: b.contents}
}

// settle does what needs the whole file: it blanks the rows of void messages,
// and marks the closing ones.
func (b *Builder) settle() {
	end := len(b.rows)
	for _, message := range slices.Backward(b.messages) {
		if message.void {
			clear(b.rows[message.firstRow:end])
		}
		end = message.firstRow
	}
	open, session := true, "" // open: no assistant message lies between here and the next user row
	for i := len(b.rows) - 1; i >= 0; i-- {
		row := &b.rows[i]
		if row.SHA == "" || row.Subagent {
			continue
		}
		open = open || row.Role == memory.RoleUser || row.Session != session
		session = row.Session
		row.Closing = open && row.Role == memory.RoleAssistant && !b.interim[i]
		open = open && row.Role != memory.RoleAssistant
	}
}
