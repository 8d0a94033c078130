package extractive

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/prose"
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
	Commits commits
}

// errand is one turn's work.
type errand struct {
	// Title says what the work was, and is quoted from TitleRow.
	Title    string     `json:",omitempty"`
	TitleRow memory.SHA `json:",omitempty"`
	// Request is the title that the user gave it, to go back to if they reject the agent's report.
	Request    string     `json:",omitempty"`
	RequestRow memory.SHA `json:",omitempty"`
	// Planned marks the title of an approved plan, which no later one betters.
	Planned bool `json:",omitempty"`
	// Edits counts the edits of each file, and Ended says that they have been reported on.
	Edits []edits `json:",omitempty"`
	Ended bool    `json:",omitempty"`
	// Committed marks an errand whose title is a commit's subject.
	Committed bool `json:",omitempty"`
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
		if row.Role != memory.RoleCommit {
			title = tidy(prose.Unasked(title), row)
		}
		e.Title, e.TitleRow, e.Planned = shorten(title, longestTitle), cloneSHA(row.SHA), row.Role == memory.RolePlan
		if row.Role != memory.RoleAssistant {
			e.Request, e.RequestRow = e.Title, e.TitleRow
		}
	}
}

// read returns the errand that the row ends: a commit, or a turn that edited files.
func (e *errands) read(row *memory.Row) (errand, bool) {
	switch row = e.Commits.resolve(row); {
	case row.Role == memory.RoleUser:
		e.readRequest(row)
	case row.Role == memory.RolePlan:
		thread := e.Threads.of(row)
		*thread = errand{}
		thread.name(planTitle(prose.Paragraphs(row.Text)), row)
	case row.Role == memory.RoleCall:
		for _, name := range editedFiles(row) {
			e.Threads.of(row).edit(name)
		}
	case row.Role == memory.RoleCommit:
		thread := e.Threads.of(row)
		done := errand{Edits: thread.Edits, Committed: true}
		*thread = errand{}
		if subject, _, _ := strings.Cut(row.Text, "\n"); strings.Contains(subject, " ") && !strings.HasPrefix(subject, "Merge ") {
			done.name(subject, row)
			return done, true
		}
	case isAgentProse(row) && row.Closing:
		if thread := e.Threads.of(row); len(thread.Edits) > 0 && !thread.Ended {
			thread.name(outcomeIn(row), row)
			thread.Ended, thread.Planned = true, false
			return *thread, true
		}
	}
	return errand{}, false
}

// readRequest takes a title from what the user asks for. A correction, or a mere
// "yes", carries on the work that has a title already.
func (e *errands) readRequest(row *memory.Row) {
	thread, message := e.Threads.of(row), userPassages(row)
	if len(message) > 0 && message[0].Starts(prose.Correction) && thread.Request != "" {
		thread.Title, thread.TitleRow = thread.Request, thread.RequestRow
		return
	}
	if len(thread.Edits) > 0 && !thread.Ended {
		return
	}
	if thread.Ended {
		*thread = errand{Edits: thread.Edits, Ended: true}
	}
	for _, p := range message {
		if s := p.Trimmed(); namesWork(s) {
			thread.name(s.Text, row)
			return
		}
	}
	// An order may start with any verb, in any language.
	if thread.Title == "" && len(message) > 0 {
		if s := message[0].Trimmed(); isTitle(s) && s.Words[0].Substantial() && !s.Has(prose.Person|prose.Trouble|prose.Copula|prose.Negation) && !s.Asks() {
			thread.name(s.Text, row)
		}
	}
}

// namesWork reports whether a user's sentence asks for a piece of work, and says which.
func namesWork(s prose.Sentence) bool {
	const asking = prose.Request | prose.Order | prose.Directive | prose.Intent | prose.Errand | prose.Removal
	return (s.Starts(asking) || s.Has(prose.Norm) && !s.Has(prose.Person)) && (!s.Asks() || s.Starts(prose.Request)) && isTitle(s)
}

// isTitle reports whether a sentence could stand, whole, for a piece of work.
func isTitle(s prose.Sentence) bool {
	return len(s.Text) <= longestTitle && len(s.Terms()) > prose.FewestTerms && prose.IsWhole(s) && !s.Dangles() && !s.LacksSubject() &&
		!s.Has(prose.Perusal|prose.Standing|prose.Deferral) && !s.Starts(prose.Condition) && !strings.Contains(s.Text, "FAIL")
}

func (e *errand) edit(name string) {
	if e.Ended {
		e.Edits, e.Ended = nil, false
	}
	if i := slices.IndexFunc(e.Edits, func(f edits) bool { return f.Path == name }); i >= 0 {
		e.Edits[i].Count++
	} else if len(e.Edits) < filesPerTurn {
		e.Edits = append(e.Edits, edits{strings.Clone(name), 1})
	}
}

// outcomeIn returns the sentence with which a report of work says what was done, or "".
func outcomeIn(row *memory.Row) string {
	reports := slices.DeleteFunc(outcomes(prose.Passages(row.Text)), func(outcome weighed) bool {
		return !isTitle(outcome.Sentence) || !outcome.Has(prose.Done|prose.Change) || strings.ContainsAny(outcome.Text, "✓✅→")
	})
	for _, outcome := range best(reports, 1) {
		if outcome.weight >= outcomeFirst {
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
		if name, inside := within(name, row.Dir); inside && name != "" && !strings.ContainsAny(name, "\n`") && !slices.Contains(removed, name) &&
			!strings.Contains(name, "worktrees/") {
			files = append(files, name)
		}
	}
	return files
}
