package main

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

// publicLabels has a file for each public project, with none of its text:
//
//	repository OWNER/NAME COMMIT LICENCE
//	session FOLDER                  one for each transcript in that commit
//	KIND GRADE SENTENCE...          one for each fact
//
// A sentence is named by its hash, with a "*" after it if it would make a good line as it stands.
//
//go:embed public
var publicLabels embed.FS

// loadPublic reads the public projects, from the folder that scripts/training-data.sh filled.
func loadPublic(ctx context.Context, folder string) ([]*project, error) {
	names, err := fs.Glob(publicLabels, "public/*.txt")
	if err != nil {
		return nil, err
	}
	var projects []*project
	for _, name := range names {
		labels, err := publicLabels.ReadFile(name)
		if err != nil {
			return nil, err
		}
		name = strings.TrimSuffix(filepath.Base(name), ".txt")
		rows, err := readRows(ctx, filepath.Join(folder, name))
		if err != nil {
			return nil, fmt.Errorf("%w; scripts/training-data.sh fetches the public projects", err)
		}
		author, _, _ := strings.Cut(name, "+")
		p := newProject(name, author, rows)
		cited, err := parseFacts(string(labels))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		p.label(func(row *memory.Row, s *sentence) bool {
			c, ok := cited[hashOf(s.passage().Text)]
			s.fact, s.alone = c.fact, c.alone
			return ok || isEarly(row, s.passage())
		})
		projects = append(projects, p)
	}
	return projects, nil
}

// isEarly reports whether a passage is in the part of its message that counts as seen, though no fact cites it.
func isEarly(row *memory.Row, p *prose.Passage) bool {
	return p.Offset < 700 || p.Offset < 1500 && (row.Closing || row.Role == memory.RoleUser)
}

// parseFacts returns what each sentence of a file of labels states, by its hash. Of two facts, the first counts.
func parseFacts(labels string) (map[string]citation, error) {
	cited := map[string]citation{}
	for line := range strings.Lines(labels) {
		fields := strings.Fields(line)
		if len(fields) < 3 || fields[0] == "repository" {
			continue
		}
		grade, err := strconv.Atoi(fields[1])
		if _, known := classes[fields[0]]; err != nil || !known && fields[0] != "stale" {
			return nil, fmt.Errorf("not a fact: %q", line)
		}
		f := &fact{Kind: fields[0], Grade: grade}
		for _, field := range fields[2:] {
			if hash, alone := strings.CutSuffix(field, "*"); cited[hash].fact == nil {
				cited[hash] = citation{f, alone}
			}
		}
	}
	return cited, nil
}
