package transcript

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/own"
	"github.com/mem-engine/mem/memory"
)

// builder makes rows of what a reader finds. A reader calls begin for each
// message, then a method for each thing in it.
type builder struct {
	header Header
	// next has the fields that the coming rows share.
	next     memory.Row
	rows     []memory.Row
	skips    []Skip
	messages []span
	calls    map[string]*pendingCall

	origin string // of the current message
	block  int    // the index, in that message, of the block being read
	// placed says that the origin is only a place in the file, which another file has too.
	placed bool

	prompted  bool // a first prompt was seen
	modelCall bool // and it was mem's own

	held int // about how many bytes all this takes

	headOnly bool      // stop once the header is known
	whole    *recorder // nil unless the messages are wanted whole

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

func newBuilder(path string) *builder {
	return &builder{next: memory.Row{Source: path}, calls: map[string]*pendingCall{}}
}

// done reports whether reading more would be of no use.
func (b *builder) done() bool {
	return b.modelCall || b.held > maxHeld || b.headOnly && (b.header.Dir != "" || b.header.ProjectHash != "" || len(b.rows) > 0)
}

// uniqueID is the length from which an id is trusted to be unique beyond its file.
const uniqueID = 16

// begin starts a message and returns its number. id is the host's own, if it has one.
// A message with no time takes that of the one before, so as to be read after it.
func (b *builder) begin(id string, at time.Time, line int) int {
	if !at.IsZero() {
		b.next.Time = at
	}
	b.next.Line, b.block = line, 0
	b.placed = at.IsZero() && len(id) < uniqueID
	switch {
	case id == "":
		b.origin = shortDigest(stamp(at), b.origin)
	case len(id) < uniqueID:
		b.origin = shortDigest(stamp(at), id)
	case len(id) > 3*uniqueID || field(id) != id:
		b.origin = shortDigest(id)
	default:
		b.origin = id
	}
	b.messages = append(b.messages, span{firstRow: len(b.rows)})
	return len(b.messages) - 1
}

// rewind voids the messages from the given number on.
func (b *builder) rewind(from int) {
	for i := from; i < len(b.messages); i++ {
		b.messages[i].void = true
	}
}

func shortDigest(fields ...string) string {
	return strings.Clone(string(memory.Digest(fields...)[:32]))
}

func (b *builder) setSession(id string) {
	if id != "" && id != b.next.Session {
		b.next.Session = field(id)
		b.header.Session = b.next.Session
	}
}

func (b *builder) setDir(dir string) { setField(&b.next.Dir, &b.header.Dir, dir) }

func (b *builder) setBranch(branch string) { setField(&b.next.Branch, &b.header.Branch, branch) }

// setField keeps the latest value for rows and the first for the header.
func setField(latest, first *string, value string) {
	if value != "" && value != *latest {
		*latest = field(value)
	}
	if *first == "" {
		*first = *latest
	}
}

// row starts a row of the current block, for add to finish.
func (b *builder) row(role memory.Role, text string) memory.Row {
	row := b.next
	row.Role, row.Text = role, text
	return row
}

// shortReply is the size of a reply such as "yes", "option 2" or "go ahead".
const shortReply = 8

// add keeps a row, whose text must be fit to store, unless that is empty.
func (b *builder) add(row memory.Row) {
	if row.Text == "" {
		return
	}
	if b.held += rowWeight + len(row.Text); b.held > maxHeld {
		return
	}
	row.Text = strings.Clone(row.Text) // it may be a small part of a large string
	row.Host = b.header.Format
	row.Origin = b.origin + ":" + strconv.Itoa(b.block)
	if b.placed && row.Role == memory.RoleUser && len(b.rows) > 0 && len(row.Text) <= shortReply {
		// Such a reply means nothing but what it answers, so that has to tell it from another file's.
		row.Origin = shortDigest(row.Origin, string(b.rows[len(b.rows)-1].SHA))
	}
	row.SHA = row.Sum()
	b.rows = append(b.rows, row)
}

// prompt adds text that came in the user's name, less what the host put there.
// It reports whether a person's words were left.
func (b *builder) prompt(s string) bool {
	if s = spoken(s); s == "" {
		return false
	}
	if !b.prompted {
		b.prompted, b.modelCall = true, strings.Contains(s, own.ModelCall)
	}
	b.whole.text(roleUser, s)
	if plan, ok := handedOverPlan(s); ok {
		b.plan(plan)
		return false
	}
	return b.user(s, "", "")
}

// user adds a person's words, and reports whether there were any. A subagent's
// "user" is the agent that briefed it.
func (b *builder) user(s string, via memory.Via, command string) bool {
	row := b.row(memory.RoleUser, prose(s))
	if row.Subagent {
		row.Role = memory.RoleAssistant
	} else {
		row.Via, row.Tool = via, field(command)
	}
	b.add(row)
	return row.Text != "" && !row.Subagent
}

// command adds the arguments of a slash command, which are the user's words.
// Those of a compaction speak to the summariser alone, and would mislead later.
func (b *builder) command(name, arguments string) {
	if name = strings.TrimPrefix(name, "/"); name != "compact" && name != "compress" {
		b.user(arguments, memory.ViaCommand, "/"+name)
	}
}

func (b *builder) assistant(s string) {
	b.whole.text(roleAssistant, s)
	b.add(b.row(memory.RoleAssistant, prose(s)))
}

func (b *builder) plan(s string) { b.add(b.row(memory.RolePlan, prose(s))) }

func (b *builder) summary(s string) {
	b.whole.summary(s)
	b.add(b.row(memory.RoleSummary, prose(s)))
}

// file ends the reading.
func (b *builder) file() File {
	if b.modelCall {
		return File{Format: b.header.Format}
	}
	b.settle()
	rows := slices.DeleteFunc(b.rows, func(row memory.Row) bool { return row.SHA == "" })
	return File{Format: b.header.Format, Rows: rows, Skips: b.skips}
}

// settle does what needs the whole file: it blanks the rows of void messages,
// and marks the closing ones.
func (b *builder) settle() {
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
		if open && row.Role == memory.RoleAssistant {
			row.Closing, open = true, false
		}
	}
}
