package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// project is a history with its labels.
type project struct {
	name, author string
	// written marks the examples that were written for training.
	written bool
	rows    []memory.Row
	// messages has the prose of each row that has any.
	messages map[memory.SHA]*prose.Message
	// sentences are those that the labeller saw.
	sentences []*sentence
	labelled  map[spot]*sentence
}

type spot struct {
	row   memory.SHA
	index int
}

// sentence is a passage with what each head should say of it.
type sentence struct {
	message *prose.Message
	index   int
	targets [prose.Heads]target
	// fact is what it states, if anything.
	fact  *fact
	alone bool
	// verdict is what was made of it as a line of a brief, if it was judged.
	verdict *verdict
	// reading is what its project's owner would make of it, with its history in view, if it was judged.
	reading reading
	// copies counts the sentences of its project that have the same words.
	copies int
}

func (s *sentence) passage() *prose.Passage { return &s.message.Passages[s.index] }

// target is a right answer, and how much it counts. With no weight there is none.
type target struct{ value, weight float32 }

func is(b bool) target {
	if b {
		return target{1, 1}
	}
	return target{0, 1}
}

// fact is a line of a file of labels.
type fact struct {
	Kind     string
	Grade    int
	Evidence []quote
}

// citation is a sentence's part in a fact. Alone says that it tells the fact with nothing around it.
type citation struct {
	fact  *fact
	alone bool
}

var classes = map[string]prose.Class{"rule": prose.Rule, "habit": prose.Rule, "decision": prose.Decision, "pitfall": prose.Pitfall, "open": prose.OpenWork}

func (f *fact) stands() bool { return f != nil && f.Kind != "stale" }

// label sets the targets that follow from the sentence's own fact.
func (s *sentence) label() {
	s.targets[prose.Lasts], s.targets[prose.Vital] = is(s.fact.stands()), is(s.fact.stands() && s.fact.Grade == 2)
	if s.fact == nil {
		return
	}
	s.targets[prose.Alone], s.targets[prose.Fades] = is(s.alone), is(!s.fact.stands())
	if !s.fact.stands() {
		s.targets[prose.Lasts].value = 0.3
		return
	}
	if s.alone {
		s.targets[prose.Lasts].weight = 1.5
	}
	s.labelClass(classes[s.fact.Kind], 1)
}

// readRows returns a folder's rows as an update would read them: each once, in order of time.
func readRows(ctx context.Context, folder string) ([]memory.Row, error) {
	files, problems := host.Formats().Walk([]string{folder})
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	var rows []memory.Row
	seen := map[memory.SHA]bool{}
	for _, found := range files {
		file, err := host.Formats().Read(ctx, found.Path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", found.Path, err)
		}
		for _, row := range file.Rows {
			if !seen[row.SHA] {
				seen[row.SHA], rows = true, append(rows, row)
			}
		}
	}
	slices.SortStableFunc(rows, func(a, b memory.Row) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.Session, b.Session)) })
	return rows, nil
}

func newProject(name, author string, rows []memory.Row) *project {
	return &project{name: name, author: author, rows: rows, messages: map[memory.SHA]*prose.Message{}, labelled: map[spot]*sentence{}}
}

// label splits the project's messages and sets the targets of their sentences. The function
// gives a sentence its fact, and reports whether the labeller saw it.
func (p *project) label(find func(*memory.Row, *sentence) (seen bool)) {
	turns := exchanges{}
	for i := range p.rows {
		row := &p.rows[i]
		if row.Subagent || row.Role != memory.RoleUser && row.Role != memory.RoleAssistant && row.Role != memory.RolePlan {
			continue
		}
		m, first := prose.Unscored(row), len(p.sentences)
		p.messages[row.SHA] = m
		for index := range m.Passages {
			s := &sentence{message: m, index: index, verdict: verdictOn(m.Passages[index].Text), reading: readingOf(p.name, m.Passages[index].Text)}
			if find(row, s) {
				s.label()
			} else if s.verdict == nil {
				continue
			}
			s.labelWanted()
			p.sentences, p.labelled[spot{row.SHA, index}] = append(p.sentences, s), s
		}
		turns.add(row.Session, p.sentences[first:])
	}
	turns.label()
	copies := map[string]int{}
	for _, s := range p.sentences {
		copies[s.passage().Text]++
	}
	for _, s := range p.sentences {
		s.copies = copies[s.passage().Text]
	}
}

// exchanges holds, for each session, the sentences of each speaker's turn.
type exchanges map[string][][]*sentence

func (e exchanges) add(session string, said []*sentence) {
	if len(said) == 0 {
		return
	}
	turns := e[session]
	if n := len(turns); n == 0 || (turns[n-1][0].message.Voice == prose.User) != (said[0].message.Voice == prose.User) {
		turns = append(turns, nil)
	}
	turns[len(turns)-1] = append(turns[len(turns)-1], said...)
	e[session] = turns
}

// label sets the targets that follow from the turns before and after.
func (e exchanges) label() {
	lasts := func(turn []*sentence) target {
		return is(slices.ContainsFunc(turn, func(s *sentence) bool { return s.fact.stands() }))
	}
	for _, turns := range e {
		for i := 1; i < len(turns); i++ {
			for _, s := range turns[i][:min(2, len(turns[i]))] {
				s.targets[prose.Confirms] = lasts(turns[i-1])
			}
			for _, s := range turns[i-1] {
				if s.message.Voice == prose.User {
					s.targets[prose.Prompts] = lasts(turns[i])
				}
			}
		}
	}
}
