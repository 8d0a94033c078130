package extractive

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

const (
	longestTitle = 150
	// reportOpening is how many sentences of a report may say what was done, and tellingTerms how much one must say.
	reportOpening, tellingTerms = 3, 5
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
			title = strings.TrimSuffix(prose.Tidy(prose.Unasked(title)), "!")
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
		for _, name := range changedFiles(row) {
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
	case row.Role == memory.RoleAssistant && row.Closing && !row.Subagent:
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
	thread, message := e.Threads.of(row), prose.Read(row).Passages
	if len(message) > 0 && message[0].Objects() && thread.Request != "" {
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
		if s := p.Trimmed(); !p.Pasted && !p.Paragraph.Answer && isTitle(s) && s.AsksForWork() {
			thread.name(s.Text, row)
			return
		}
	}
}

// isTitle reports whether a sentence could stand, whole, for a piece of work.
func isTitle(s prose.Sentence) bool {
	return len(s.Text) <= longestTitle && len(s.Terms()) > prose.FewestTerms && prose.IsWhole(s) && !s.Dangles() && !s.Starts(prose.Condition)
}

// planTitle returns a plan's first heading, or "".
func planTitle(paragraphs []prose.Paragraph) string {
	for _, p := range paragraphs[:min(len(paragraphs), 2)] {
		if p.Heading {
			_, title, _ := strings.Cut(p.Text, "Plan: ")
			return cmp.Or(title, p.Text)
		}
	}
	return ""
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
	message := prose.Read(row).Passages
	for _, p := range message[:min(len(message), reportOpening)] {
		if s := p.Trimmed(); isTitle(s) && s.Has(prose.Done|prose.Change) && len(s.Terms()) >= tellingTerms && !p.Paragraph.Item && !s.IsChecklist() {
			return s.Text
		}
	}
	return ""
}
