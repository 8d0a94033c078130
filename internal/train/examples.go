package main

import (
	"embed"
	"io/fs"
	"path"
	"strings"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/transcript"
	"github.com/mem-engine/mem/memory"
)

// exampleWeight is how many of a project's sentences a written example counts for.
const exampleWeight = 6.0

// exampleFiles are named SPEAKER-KIND.txt, and have a message on each line. A "\n" in it is a line break.
//
//go:embed examples
var exampleFiles embed.FS

// loadExamples returns the examples that were written for training. They hold what the
// projects have too little of: plain rules and facts, what only looks like them, and other languages.
func loadExamples() (*project, error) {
	p := &project{name: "examples", written: true}
	names, err := fs.Glob(exampleFiles, "examples/*.txt")
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		lines, err := exampleFiles.ReadFile(name)
		if err != nil {
			return nil, err
		}
		speaker, kind, _ := strings.Cut(strings.TrimSuffix(path.Base(name), ".txt"), "-")
		for line := range strings.Lines(string(lines)) {
			for _, row := range rowsOf(speaker, strings.ReplaceAll(strings.TrimSpace(line), `\n`, "\n")) {
				p.addExample(prose.Unscored(&row), kind)
			}
		}
	}
	return p, nil
}

// rowsOf returns a text in each of its speaker's voices.
func rowsOf(speaker, text string) []memory.Row {
	if speaker != "user" {
		return []memory.Row{
			{Role: memory.RoleAssistant, Text: text}, {Role: memory.RoleAssistant, Closing: true, Text: text}, {Role: memory.RoleDocument, Text: text},
		}
	}
	if question, answer, ok := strings.Cut(text, " → "); ok {
		return []memory.Row{{Role: memory.RoleUser, Via: memory.ViaAnswer, Text: transcript.Answer(question, answer)}}
	}
	// People often type with no capital and no full stop.
	return []memory.Row{{Role: memory.RoleUser, Text: text}, {Role: memory.RoleUser, Text: strings.ToLower(strings.TrimSuffix(text, "."))}}
}

func (p *project) addExample(m *prose.Message, kind string) {
	class, lasts := classes[kind]
	for i := range m.Passages {
		s := &sentence{message: m, index: i}
		s.targets[prose.Lasts], s.targets[prose.Wanted] = target{is(lasts).value, exampleWeight / 2}, target{is(lasts).value, exampleWeight}
		if lasts {
			s.targets[prose.Alone] = is(true)
			s.labelClass(class, exampleWeight)
		}
		p.sentences = append(p.sentences, s)
	}
}
