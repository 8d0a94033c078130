package transcript

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mem-engine/mem/memory"
)

// Version is raised whenever a file may give other rows than it did, so that all are read again.
const Version = "5"

// contents says which messages a file holds, whether or not they gave a row.
type contents struct {
	formats  Formats
	sessions map[string]bool
	// origins has each message's origin, and whether that is only its place in the file.
	origins map[string]bool
	places  map[timeAndLine]bool
	// deletes says that the host deletes the turns that are undone, and that every record was read.
	deletes bool
	// rewritten says more: that the file has no way to lose a message but an undo.
	rewritten bool
	latest    time.Time // of its messages
	// unanswered is the name that its session had until the first reply, if that changed it.
	unanswered string
}

type timeAndLine struct {
	milliseconds int64
	line         int
}

// Sessions lists the sessions that the file has messages of.
func (f File) Sessions() []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(f.sessions)), func(id string) bool { return id == "" })
}

// Renamed reports whether a session is what the file's was called when it had no reply yet.
func (f File) Renamed(session string) bool { return session != "" && session == f.unanswered }

// Disowns reports whether a row that was stored earlier, and that the file at path
// does not give now, is wrong: its turn has been undone, or it was misread. It is not
// if the file has merely lost the message, or is another one under the same name.
func (f File) Disowns(row *memory.Row, path string) bool {
	sameFile := row.Source == path && path != Stdin
	// A reader that is new to a format may name its sessions in a new way.
	reformatted := sameFile && row.Host != f.Format
	if !f.sessions[row.Session] && !reformatted {
		return false
	}
	message := row.Origin[:max(0, strings.LastIndexByte(row.Origin, ':'))]
	switch onlyPlace, held := f.origins[message]; {
	case f.rewritten && sameFile:
		return true
	case held && onlyPlace:
		// Another message may have taken that place, so the row has to give itself away.
		return reformatted || row.Role == memory.RoleUser && f.formats.misread(row)
	case held, f.places[timeAndLine{row.Time.UnixMilli(), row.Line}]:
		return true
	}
	// An older copy of the file lacks the latest turns too, so there must be a later one.
	return f.deletes && sameFile && !reformatted && row.Time.Before(f.latest)
}

// misread reports whether a user's row holds what would not be taken for a person's words today.
func (fs Formats) misread(row *memory.Row) bool {
	return row.Via == memory.ViaRejection || fs.spoken(row.Text, row.Host) != row.Text || fs.isSummary(row.Text)
}

// Imported starts the origin of a row that one host copied from another's session.
const Imported = "imported/"
