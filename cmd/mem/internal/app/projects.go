package app

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/mem-engine/mem/cmd/mem/internal/discover"
	"github.com/mem-engine/mem/cmd/mem/internal/project"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

// Overview is every project that has a store or transcripts.
type Overview struct {
	Projects []ProjectInfo `json:"projects"`
	// Unmatched are the transcripts that no project can claim.
	Unmatched []discover.Stray `json:"unmatched"`
}

// ProjectInfo is one project in an overview.
type ProjectInfo struct {
	// Name is empty for a project that was never read.
	Name string `json:"name"`
	// Folder is empty for one that was only ever named.
	Folder string `json:"folder"`
	Gone   bool   `json:"gone"`
	// Transcripts counts those that the hosts still have, and Sessions those in the store.
	Transcripts int       `json:"transcripts"`
	Sessions    int       `json:"sessions"`
	LastSession time.Time `json:"last_session,omitzero"`
	// Error is why the store could not be read.
	Error string `json:"error,omitempty"`
}

// Overview lists the projects, the one with the latest session first.
func (w *Workspace) Overview(ctx context.Context) (Overview, error) {
	survey, known, surveyErr := w.survey(ctx, discover.Finder.Survey)
	stored, storedErr := store.Projects(w.Home)
	if err := errors.Join(surveyErr, storedErr); err != nil {
		return Overview{}, err
	}

	infos := map[string]ProjectInfo{}
	for _, p := range known {
		if count := len(survey.ByProject[p.Name]); count > 0 || slices.Contains(stored, p.Name) {
			infos[p.Name] = ProjectInfo{Name: p.Name, Folder: p.Root, Gone: p.Gone(), Transcripts: count}
		}
	}
	for _, name := range stored {
		info := infos[name]
		info.Name = name
		other := Workspace{Home: w.Home, Project: project.Project{Name: name}, Named: true, request: Request{Wait: time.Second}}
		sessions, err := Get(ctx, &other, store.Existing, func(p *levels.Project) ([]store.Session, error) { return p.Store.Sessions() })
		if err != nil {
			info.Error = err.Error()
		} else if info.Sessions = len(sessions); info.Sessions > 0 {
			info.LastSession = sessions[0].Ended
		}
		infos[name] = info
	}
	overview := Overview{Unmatched: survey.Strays}
	overview.Projects = lists.Map(slices.Sorted(maps.Keys(infos)), func(name string) ProjectInfo { return infos[name] })
	for _, folder := range slices.Sorted(maps.Keys(survey.Unread)) {
		overview.Projects = append(overview.Projects, ProjectInfo{Folder: folder, Transcripts: len(survey.Unread[folder])})
	}
	slices.SortStableFunc(overview.Projects, func(a, b ProjectInfo) int { return b.LastSession.Compare(a.LastSession) })
	return overview, nil
}

// survey returns what look finds of all the user's transcripts, and then the projects in the register.
func (w *Workspace) survey(ctx context.Context, look func(discover.Finder, context.Context) (discover.Survey, error)) (discover.Survey, []project.Project, error) {
	finder, err := w.Finder()
	if err != nil {
		return discover.Survey{}, nil, err
	}
	survey, surveyErr := look(finder, ctx)
	known, err := project.List(w.Home)
	return survey, known, errors.Join(surveyErr, err)
}
