package extractive

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/loop/extractive/internal/prose"
	"github.com/mem-engine/mem/memory"
)

const (
	longestTitle = 150
	// filesPerTurn is how many of a turn's edited files are remembered.
	filesPerTurn = 24
)

// errands follows the turns in which an agent edits files, and finds a title for each.
type errands struct {
	Threads threads[errand]
}

// errand is one turn's work.
type errand struct {
	// Title says what the work was, and is quoted from TitleRow.
	Title    string     `json:",omitempty"`
	TitleRow memory.SHA `json:",omitempty"`
	// Planned marks the title of an approved plan, which no later one betters.
	Planned bool `json:",omitempty"`
	// Edits counts the edits of each file.
	Edits []edits `json:",omitempty"`
}

type edits struct {
	Path  string
	Count int
}

func (e *errand) size() int {
	size := 0
	for _, file := range e.Edits {
		size += file.Count
	}
	return size
}

func (e *errand) name(title string, row *memory.Row) {
	if title != "" && !e.Planned {
		e.Title, e.TitleRow, e.Planned = shorten(title, longestTitle), cloneSHA(row.SHA), row.Role == memory.RolePlan
	}
}

// read returns the errand that the row ends, if it ends one that edited files.
func (e *errands) read(row *memory.Row) (errand, bool) {
	switch {
	case row.Role == memory.RoleUser:
		if thread := e.Threads.of(row); len(thread.Edits) == 0 {
			thread.name(requestIn(row), row)
		}
	case row.Role == memory.RolePlan:
		thread := e.Threads.of(row)
		thread.Planned = false
		thread.name(planTitle(prose.Paragraphs(row.Text)), row)
	case row.Role == memory.RoleCall:
		for _, name := range editedFiles(row) {
			thread := e.Threads.of(row)
			if i := slices.IndexFunc(thread.Edits, func(f edits) bool { return f.Path == name }); i >= 0 {
				thread.Edits[i].Count++
			} else if len(thread.Edits) < filesPerTurn {
				thread.Edits = append(thread.Edits, edits{strings.Clone(name), 1})
			}
		}
	case isAgentProse(row) && row.Closing:
		thread := e.Threads.of(row)
		if len(thread.Edits) == 0 {
			break
		}
		if outcome := outcomeIn(row); len(outcome) <= longestTitle || thread.Title == "" {
			thread.name(outcome, row)
		}
		done := *thread
		*thread = errand{}
		return done, true
	}
	return errand{}, false
}

// requestIn returns the first sentence of a user's message that asks for a piece of work, or "".
func requestIn(row *memory.Row) string {
	for _, p := range userPassages(row) {
		s := p.Trimmed()
		if s.Has(prose.Request|prose.Order|prose.Norm|prose.Directive|prose.Intent|prose.Errand) && !s.Has(prose.Perusal) && (!s.Asks() || s.Starts(prose.Request)) &&
			len(s.Terms()) > fewestTerms && !s.Dangles() && !strings.HasSuffix(s.Text, ":") {
			return s.Text
		}
	}
	return ""
}

// outcomeIn returns the sentence with which a report of work says what was done, or "".
func outcomeIn(row *memory.Row) string {
	for _, outcome := range best(outcomes(passages(row.Text)), 1) {
		if outcome.weight > 0 {
			return outcome.Text
		}
	}
	return ""
}

// editedFiles returns the project's files that a call writes or changes.
func editedFiles(row *memory.Row) []string {
	if row.Action != memory.ActionEdit {
		return nil
	}
	var files []string
	removed := removedFiles(row)
	for _, name := range row.Paths {
		if name, inside := within(name, row.Dir); inside && name != "" && !strings.ContainsAny(name, "\n`") && !slices.Contains(removed, name) {
			files = append(files, name)
		}
	}
	return files
}
