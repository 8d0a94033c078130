package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

// Query is a [[query]] table. One with a default query's id changes only what it sets.
type Query struct {
	ID       string        `toml:"id"`
	Question string        `toml:"question"`
	Reads    []memory.Kind `toml:"reads"`
	// Engine is "embedded" or "model".
	Engine string `toml:"engine"`
	Chars  int    `toml:"chars"`
}

var kinds = []memory.Kind{memory.KindUser, memory.KindAssistant, memory.KindClosing,
	memory.KindCall, memory.KindResult, memory.KindError, memory.KindDocument}

// StandingQueries returns the queries that the settings add up to.
func (c *Config) StandingQueries() []levels.Query {
	defaults := levels.DefaultQueries()
	queries := []levels.Query{}
	if c.DefaultQueries == nil && len(c.Queries) == 0 || c.DefaultQueries != nil && *c.DefaultQueries {
		queries = slices.Clone(defaults)
	}
	for _, q := range c.Queries {
		at := indexOf(queries, q.ID)
		if at < 0 {
			base := levels.Query{Question: memory.Question{ID: q.ID}}
			if i := indexOf(defaults, q.ID); i >= 0 {
				base = defaults[i]
			}
			at, queries = len(queries), append(queries, base)
		}
		q.applyTo(&queries[at])
	}
	for i := range queries {
		queries[i].Chars = cmp.Or(queries[i].Chars, c.MemoryChars)
	}
	return queries
}

func (q Query) applyTo(query *levels.Query) {
	query.Question.Text = cmp.Or(strings.TrimSpace(q.Question), query.Question.Text)
	query.Chars = cmp.Or(q.Chars, query.Chars)
	if q.Reads != nil {
		query.Question.Reads = q.Reads
	}
	if q.Engine != "" {
		query.Embedded = q.Engine == log.Embedded
	}
}

func indexOf(queries []levels.Query, id string) int {
	return slices.IndexFunc(queries, func(q levels.Query) bool { return q.Question.ID == id })
}

func (c *Config) validateQueries() error {
	var errs []error
	// Some file systems would give two ids that differ only in case one folder.
	seen := map[string]bool{}
	for _, q := range c.Queries {
		if err := log.CheckName(q.ID); err != nil {
			errs = append(errs, fmt.Errorf("query id %w", err))
		} else if seen[strings.ToLower(q.ID)] {
			errs = append(errs, fmt.Errorf("two queries have the id %q", q.ID))
		} else if err := q.validate(); err != nil {
			errs = append(errs, fmt.Errorf("query %q: %w", q.ID, err))
		}
		seen[strings.ToLower(q.ID)] = true
	}
	return errors.Join(errs...)
}

func (q Query) validate() error {
	if strings.TrimSpace(q.Question) == "" && indexOf(levels.DefaultQueries(), q.ID) < 0 {
		return errors.New("it has no question")
	}
	if q.Engine != "" && q.Engine != log.Embedded && q.Engine != log.Model {
		return fmt.Errorf("engine is %q, but must be %q or %q", q.Engine, log.Embedded, log.Model)
	}
	for _, kind := range q.Reads {
		if !slices.Contains(kinds, kind) {
			return fmt.Errorf("reads has %q, but may hold only %v", kind, kinds)
		}
	}
	return notNegative("chars", q.Chars)
}

// checkNeeds checks what can be known only once both files are read.
func (c *Config) checkNeeds() error {
	queries := c.StandingQueries()
	if len(queries) == 0 {
		return errors.New("default_queries is false, and no [[query]] is set")
	}
	for _, id := range c.Synthesis.Needs {
		if indexOf(queries, id) < 0 {
			return fmt.Errorf("synthesis.needs has %q, which is no query's id", id)
		}
	}
	return nil
}
