package review

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/cmd/mem/internal/project"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

// Reach is why a rule may be meant for every project.
type Reach struct {
	// Stated says that the user said so.
	Stated bool `json:"stated"`
	// Projects are the others in which they gave the same rule.
	Projects []string `json:"projects"`
}

func (r Reach) String() string {
	const named = 3
	switch names := strings.Join(r.Projects[:min(len(r.Projects), named)], ", "); {
	case r.Stated:
		return "You said this for all your projects."
	case len(r.Projects) > named:
		return fmt.Sprintf("You also asked for this in %s and %s.", names, text.Count(len(r.Projects)-named, "more project"))
	default:
		return fmt.Sprintf("You also asked for this in %s.", names)
	}
}

// unreviewed returns the entries not yet reviewed, with the rules marked that the user stated for all projects, or in several.
func unreviewed(ctx context.Context, ws *app.Workspace, p *levels.Project, queryID string) ([]Entry, error) {
	views, err := p.Unreviewed(queryID)
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, len(views))
	elsewhere := sync.OnceValue(func() []projectRules { return rulesElsewhere(ctx, ws) })
	for i, view := range views {
		if entries[i].EntryView = view; view.Topic != memory.QueryRules || prose.ForThisProject(view.Text) {
			continue
		}
		said, err := userRows(p.Store, view)
		if err != nil {
			return nil, err
		} else if len(said) == 0 {
			continue
		}
		reach := Reach{Projects: []string{}, Stated: slices.ContainsFunc(said, func(row memory.Row) bool { return prose.ForAllProjects(view.Text, row.Text) })}
		for _, other := range elsewhere() {
			if other.repeats(view) {
				reach.Projects = append(reach.Projects, other.project)
			}
		}
		if reach.Stated || len(reach.Projects) > 0 {
			entries[i].Global = &reach
		}
	}
	return entries, nil
}

// userRows returns the user's own messages among an entry's evidence.
func userRows(st *store.Store, view levels.EntryView) ([]memory.Row, error) {
	shas := lists.Choose(view.Evidence, func(e levels.Evidence) (memory.SHA, bool) { return e.SHA, e.Role == memory.RoleUser })
	infos, err := st.RowsBySHA(shas)
	if err != nil {
		return nil, err
	}
	return st.ReadRows(infos)
}

// projectRules are the rules and the pins of another project.
type projectRules struct {
	project string
	rules   []memory.Entry
}

// repeats reports whether the project has the rule, and not merely from the same message.
func (p projectRules) repeats(view levels.EntryView) bool {
	same := prose.SameRule(view.Text)
	ours := func(sha memory.SHA) bool {
		return slices.ContainsFunc(view.Evidence, func(e levels.Evidence) bool { return e.SHA == sha })
	}
	return slices.ContainsFunc(p.rules, func(rule memory.Entry) bool {
		return same(rule.Text) && !prose.ForThisProject(rule.Text) && !slices.ContainsFunc(rule.Evidence, ours)
	})
}

// rulesElsewhere returns the rules of the other projects. One that is busy or damaged has none.
func rulesElsewhere(ctx context.Context, ws *app.Workspace) (all []projectRules) {
	names, _ := store.Projects(ws.Home) // this project has just been opened there
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return name == ws.Project.Name }) {
		other, err := ws.Of(project.Project{Name: name})
		if err != nil {
			continue
		}
		_ = other.Do(ctx, store.Peek, func(p *levels.Project) error {
			rules, _ := p.Entries(memory.QueryRules) // it may not ask for rules
			pins, err := p.Pins()
			for _, pin := range pins {
				if !pin.Global {
					rules = append(rules, memory.Entry{Text: pin.Text})
				}
			}
			all = append(all, projectRules{name, rules})
			return err
		})
	}
	return all
}
