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
	keptLessons = 100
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

// lesson is the last word on a note: the edit that summed it up, or its removal, which has no Row.
type lesson struct {
	File string
	Row  memory.SHA `json:",omitempty"`
	Time time.Time
}

func (l *lessons) read(row *memory.Row, decisions *ledger.Ledger) {
	switch {
	case row.Subagent:
	case row.Role == memory.RoleResult:
		if edit, ok := l.Open.close(row); ok && !row.Failed {
			l.save(edit, row, decisions)
		}
	case row.Role == memory.RoleCall && row.Action == memory.ActionEdit:
		if _, note := noteIn(row.Host, row.Text); note.Summary != "" {
			l.Open.open(row, place{})
		}
	case isShellCall(row) && strings.Contains(row.Text, "rm ") && strings.Contains(row.Text, ".md"):
		for _, command := range shell.Parse(row.Text) {
			for _, file := range command.Removed() {
				if host.HoldsInstructions(path.Join(command.Dir, file)) {
					l.replace(lesson{File: path.Base(file), Time: row.Time}, decisions)
				}
			}
		}
	}
}

// noteIn returns the note in the text of an edit, with the name of its file.
func noteIn(hostName, edit string) (name string, note host.Note) {
	if h := host.Named(hostName); h != nil && h.ReadNote != nil {
		file, content, _ := strings.Cut(edit, "\n")
		return file[strings.LastIndexAny(file, `/\`)+1:], h.ReadNote(file, content)
	}
	return "", note
}

// save enters the note of an edit that worked.
func (l *lessons) save(edit call, result *memory.Row, decisions *ledger.Ledger) {
	file, note := noteIn(result.Host, edit.Line)
	at := l.find(file)
	if revises := at >= 0 && l.Saved[at].Row != ""; !note.Feedback && !revises || !l.replace(lesson{file, edit.Row, result.Time}, decisions) {
		return
	}
	if gist := prose.Gist(note.Summary, note.Body); gist != "" {
		s := ledger.NewStatement(gist, &memory.Row{SHA: edit.Row, Role: memory.RoleNote, Time: result.Time, Session: result.Session})
		s.Class, s.Weight = prose.Decision, lessonWorth
		decisions.Put(s)
	}
}

func (l *lessons) find(file string) int {
	return slices.IndexFunc(l.Saved, func(old lesson) bool { return old.File == file })
}

// replace strikes out what a file held before. It reports false if something later is known of the file.
func (l *lessons) replace(now lesson, decisions *ledger.Ledger) bool {
	if i := l.find(now.File); i >= 0 {
		old := l.Saved[i]
		if old.Time.After(now.Time) {
			return false
		}
		decisions.Strike(func(s *ledger.Statement) bool { return s.Row == old.Row })
		l.Saved = slices.Delete(l.Saved, i, i+1)
	}
	now.File = strings.Clone(now.File)
	l.Saved = lastOf(append(l.Saved, now), keptLessons)
	return true
}
