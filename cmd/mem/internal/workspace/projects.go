package workspace

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/mem-engine/mem/cmd/mem/internal/discover"
	"github.com/mem-engine/mem/cmd/mem/internal/project"
	"github.com/mem-engine/mem/store"
)

// Overview is every project that has a store or transcripts.
type Overview struct {
	Projects []Summary `json:"projects"`
	// Unmatched are the transcripts that no project can claim.
	Unmatched []discover.Stray `json:"unmatched"`
}

// Summary is one project in an overview.
type Summary struct {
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
	finder, err := w.Finder()
	if err != nil {
		return Overview{}, err
	}
	survey, surveyErr := finder.Survey(ctx)
	known, knownErr := project.List(w.Home)
	stored, storedErr := store.Projects(w.Home)
	if err := errors.Join(surveyErr, knownErr, storedErr); err != nil {
		return Overview{}, err
	}

	summaries := map[string]Summary{}
	for _, p := range known {
		if count := len(survey.ByProject[p.Name]); count > 0 || slices.Contains(stored, p.Name) {
			summaries[p.Name] = Summary{Folder: p.Root, Gone: p.Gone(), Transcripts: count}
		}
	}
	for _, name := range stored {
		summary := summaries[name]
		if err := summary.readStore(ctx, w.Home, name); err != nil {
			summary.Error = err.Error()
		}
		summaries[name] = summary
	}
	overview := Overview{Projects: []Summary{}, Unmatched: survey.Strays}
	for _, name := range slices.Sorted(maps.Keys(summaries)) {
		summary := summaries[name]
		summary.Name = name
		overview.Projects = append(overview.Projects, summary)
	}
	for _, folder := range slices.Sorted(maps.Keys(survey.Unread)) {
		overview.Projects = append(overview.Projects, Summary{Folder: folder, Transcripts: len(survey.Unread[folder])})
	}
	slices.SortStableFunc(overview.Projects, func(a, b Summary) int { return b.LastSession.Compare(a.LastSession) })
	return overview, nil
}

func (s *Summary) readStore(ctx context.Context, home, name string) error {
	st, err := store.Open(ctx, home, name, store.Options{Mode: store.Existing, Wait: time.Second})
	if err != nil {
		return err
	}
	sessions, err := st.Sessions()
	if s.Sessions = len(sessions); s.Sessions > 0 {
		s.LastSession = sessions[0].Ended
	}
	return errors.Join(err, st.Close())
}
