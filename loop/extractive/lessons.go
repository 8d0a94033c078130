package extractive

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/ledger"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/shell"
	"github.com/mem-engine/mem/memory"
)

const (
	keptLessons = 200
	// lessonWorth puts a lesson ahead of nearly all that the scorer finds.
	lessonWorth = 0.8
)

// lessons quotes the notes in which an agent saved a user's feedback for itself. A model that
// saw the whole conversation wrote each one to be read alone, and no other host is shown them.
type lessons struct {
	Open calls `json:",omitempty"`
	// Saved has the latest last.
	Saved []lesson `json:",omitempty"`
}

// lesson is the last call that changed a note.
type lesson struct {
	Name string
	Row  memory.SHA
	Time time.Time
}

func (l *lessons) read(row *memory.Row, decisions *ledger.Ledger) {
	switch {
	case row.Subagent:
	case row.Role == memory.RoleCall && row.Action == memory.ActionEdit && noteIn(row.Host, row.Text).Name != "",
		len(l.Saved) > 0 && mayRemove(row):
		l.Open.open(row, place{})
	case row.Role == memory.RoleResult:
		switch call, ok := l.Open.close(row); {
		case !ok || row.Failed:
		case row.Action == memory.ActionEdit:
			l.save(call, row, decisions)
		default:
			l.remove(call, row, decisions)
		}
	}
}

// noteIn returns the note in the text of an edit.
func noteIn(hostName, edit string) host.Note {
	if h := host.Named(hostName); h != nil && h.ReadNote != nil {
		file, content, _ := strings.Cut(edit, "\n")
		return h.ReadNote(file, content)
	}
	return host.Note{}
}

// save puts a note in the place of its earlier version. An edit of only a part may
// have reversed it, and does not show the whole, so then nothing takes its place.
func (l *lessons) save(edit call, result *memory.Row, decisions *ledger.Ledger) {
	note := noteIn(result.Host, edit.Line)
	if !l.replace(lesson{strings.Clone(note.Name), edit.Row, result.Time}, decisions) {
		return
	}
	if gist := prose.Gist(note.Summary, note.Body); gist != "" {
		s := ledger.NewStatement(gist, &memory.Row{SHA: edit.Row, Role: memory.RoleNote, Time: result.Time, Session: result.Session})
		s.Class, s.Weight = prose.Decision, lessonWorth
		decisions.Put(s)
	}
}

// remove strikes out the notes that a command line deletes or moves, by name, by pattern or with their folder.
func (l *lessons) remove(run call, result *memory.Row, decisions *ledger.Ledger) {
	for _, command := range shell.Parse(run.Line) {
		for _, file := range command.Removed() {
			for _, old := range slices.Clone(l.Saved) {
				folder, name := path.Split(old.Name)
				_, pattern, inside := strings.Cut(path.Join(command.Dir, file)+"/", folder)
				if matches, _ := path.Match(pattern, name+"/"); inside && (matches || pattern == "") {
					l.replace(lesson{old.Name, run.Row, result.Time}, decisions)
				}
			}
		}
	}
}

// replace strikes out what a note said before. It reports false if something later is known of it.
func (l *lessons) replace(now lesson, decisions *ledger.Ledger) bool {
	if i := slices.IndexFunc(l.Saved, func(old lesson) bool { return old.Name == now.Name }); i >= 0 {
		old := l.Saved[i]
		if old.Time.After(now.Time) {
			return false
		}
		decisions.Strike(func(s *ledger.Statement) bool { return s.Row == old.Row })
		l.Saved = slices.Delete(l.Saved, i, i+1)
	}
	l.Saved = lastOf(append(l.Saved, now), keptLessons)
	return true
}
