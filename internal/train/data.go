package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

type quote struct {
	File, Text string
	Line       int
	Alone      bool
}

func readLines[T any](path string) ([]T, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var values []T
	for decoder := json.NewDecoder(file); ; {
		var value T
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		values = append(values, value)
	}
}

type place struct {
	file string
	line int
}

// loadProjects reads the projects that the data's SOURCES.tsv lists, in order of name.
func loadProjects(ctx context.Context, data string) ([]*project, error) {
	sources, err := os.ReadFile(filepath.Join(data, "projects", "SOURCES.tsv"))
	if err != nil {
		return nil, err
	}
	var projects []*project
	for _, line := range slices.Sorted(slices.Values(strings.Split(strings.TrimSpace(string(sources)), "\n")[1:])) {
		name, repository, _ := strings.Cut(line, "\t")
		author, _, _ := strings.Cut(repository, "/")
		p, err := loadProject(ctx, data, name, author)
		if err != nil {
			return nil, err
		}
		projects = append(projects, p)
	}
	return projects, nil
}

func loadProject(ctx context.Context, data, name, author string) (*project, error) {
	rows, err := readRows(ctx, filepath.Join(data, "projects", name))
	if err != nil {
		return nil, err
	}
	facts, err := readLines[*fact](filepath.Join(data, "labels", name+".jsonl"))
	if err != nil {
		return nil, err
	}
	shown, err := readLines[quote](filepath.Join(data, "labels", name+".seen.jsonl"))
	if err != nil {
		return nil, err
	}
	type evidence struct {
		citation
		terms prose.Terms
	}
	seen, cited := map[place]prose.Terms{}, map[place][]evidence{}
	for _, q := range shown {
		at := place{q.File, q.Line}
		seen[at] = seen[at].With(prose.Parse(q.Text).Terms())
	}
	for _, f := range slices.DeleteFunc(facts, func(f *fact) bool { return f.Kind == "question" }) {
		for _, q := range f.Evidence {
			at := place{q.File, q.Line}
			cited[at] = append(cited[at], evidence{citation{f, q.Alone}, prose.Parse(q.Text).Terms()})
		}
	}
	p := newProject(name, author, rows)
	p.label(func(row *memory.Row, s *sentence) bool {
		at, terms := place{filepath.Base(row.Source), row.Line}, s.passage().Terms()
		if visible, ok := seen[at]; !ok || 5*terms.Shared(visible) < 4*len(terms) {
			return false
		}
		for _, c := range cited[at] {
			shared := terms.Shared(c.terms)
			whole := 2*shared >= len(c.terms)
			if shared > 0 && (whole && 3*shared >= len(terms) || shared == len(terms) && shared > 3) && (!s.fact.stands() || c.fact.Grade > s.fact.Grade) {
				s.fact, s.alone = c.fact, c.alone && whole
			}
		}
		return true
	})
	return p, nil
}
