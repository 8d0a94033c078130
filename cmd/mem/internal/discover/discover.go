// Package discover finds transcripts where the hosts keep them, and says which
// project each belongs to.
package discover

import (
	"context"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/mem-engine/mem/cmd/mem/internal/project"
	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/lists"
)

// Finder looks for one user's transcripts.
type Finder struct {
	// Home is the store's folder.
	Home string
	User host.User
	// Skip, if set, reports the working folders whose transcripts are to be passed over.
	Skip func(dir string) bool
}

// Transcript is a session that a host has kept.
type Transcript struct {
	Path string
	// Subagents is the folder of its subagents' transcripts, if it has one.
	Subagents string
	// Origin.Dir is empty if the host recorded no folder that can be told.
	Origin project.Origin

	ofSubagent bool
}

func (t Transcript) endedBefore(moment time.Time) bool {
	if moment.IsZero() {
		return false
	}
	info, err := os.Stat(t.Path)
	return err == nil && info.ModTime().Before(moment)
}

// Transcripts is a list of them.
type Transcripts []Transcript

// Paths returns the files and folders to read.
func (ts Transcripts) Paths() []string {
	var paths []string
	for _, t := range ts {
		if paths = append(paths, t.Path); t.Subagents != "" {
			paths = append(paths, t.Subagents)
		}
	}
	return paths
}

// Latest returns the path of the transcript that was written last, or "".
func (ts Transcripts) Latest() string {
	var latest string
	var at time.Time
	for _, t := range ts {
		if info, err := os.Stat(t.Path); err == nil && info.ModTime().After(at) && !t.ofSubagent {
			latest, at = t.Path, info.ModTime()
		}
	}
	return latest
}

// Stray is a folder that is gone, and whose transcripts no project can claim.
type Stray struct {
	// Dir is empty for transcripts that do not say where they were made.
	Dir   string   `json:"folder"`
	Paths []string `json:"transcripts"`
}

// Result is the outcome of looking for one project's transcripts.
type Result struct {
	Transcripts
	// Root is the project's folder.
	Root string
	// Strays might be the project's, or any other's.
	Strays []Stray
	// Looked lists the places that were searched.
	Looked []string
}

// Of returns the transcripts of a project.
func (f Finder) Of(ctx context.Context, p project.Project) (Result, error) {
	all, err := f.scan(ctx, append([]string{p.Root}, p.Folders...))
	if err != nil {
		return Result{}, err
	}
	owners, err := project.Owners(f.Home, p.Root, all.origins())
	if err != nil {
		return Result{}, err
	}
	result := Result{Root: p.Root, Strays: all.strays(owners), Looked: f.places(p.Root)}
	for _, t := range all {
		if owners[t.Origin] == p.Name && !t.endedBefore(p.Since) {
			result.Transcripts = append(result.Transcripts, t)
		}
	}
	return result, nil
}

// Survey is every transcript on the machine.
type Survey struct {
	// ByProject is keyed by the project's name.
	ByProject map[string]Transcripts
	// Unread holds, by working folder, the transcripts of projects that are not
	// in the register yet.
	Unread map[string]Transcripts
	Strays []Stray
	Looked []string
}

// Survey sorts all transcripts by project, and changes nothing in the register.
func (f Finder) Survey(ctx context.Context) (Survey, error) {
	return f.survey(ctx, func(home string, origins []project.Origin) (map[project.Origin]string, error) {
		return project.Owners(home, "", origins)
	})
}

// Adopt is like Survey, but first enters every project that it meets, so that
// none is unread. A stray folder becomes a project of its own.
func (f Finder) Adopt(ctx context.Context) (Survey, error) { return f.survey(ctx, project.Adopt) }

func (f Finder) survey(ctx context.Context, assign func(home string, origins []project.Origin) (map[project.Origin]string, error)) (Survey, error) {
	known, err := project.List(f.Home)
	if err != nil {
		return Survey{}, err
	}
	folders := lists.FlatMap(known, func(p project.Project) []string { return p.Folders })
	all, err := f.scan(ctx, folders)
	if err != nil {
		return Survey{}, err
	}
	owners, err := assign(f.Home, all.origins())
	if err != nil {
		return Survey{}, err
	}
	if known, err = project.List(f.Home); err != nil {
		return Survey{}, err
	}
	named := lists.By(known, func(p project.Project) string { return p.Name })
	survey := Survey{ByProject: map[string]Transcripts{}, Unread: map[string]Transcripts{}, Strays: all.strays(owners), Looked: f.places()}
	for _, t := range all {
		if name, ok := owners[t.Origin]; ok && !t.endedBefore(named[name].Since) {
			survey.ByProject[name] = append(survey.ByProject[name], t)
		} else if root := project.RootOf(t.Origin.Dir); !ok && root != "" {
			survey.Unread[root] = append(survey.Unread[root], t)
		}
	}
	return survey, nil
}

func (ts Transcripts) origins() []project.Origin {
	return lists.Choose(ts, func(t Transcript) (project.Origin, bool) { return t.Origin, t.Origin.Dir != "" })
}

func (ts Transcripts) strays(owners map[project.Origin]string) []Stray {
	byDir, stray := map[string][]string{}, map[string]bool{}
	for _, t := range ts {
		if _, owned := owners[t.Origin]; owned {
			continue
		}
		if _, asked := stray[t.Origin.Dir]; !asked {
			stray[t.Origin.Dir] = !exists(t.Origin.Dir) && project.RootOf(t.Origin.Dir) == ""
		}
		if stray[t.Origin.Dir] {
			byDir[t.Origin.Dir] = append(byDir[t.Origin.Dir], t.Path)
		}
	}
	return lists.Map(slices.Sorted(maps.Keys(byDir)), func(dir string) Stray { return Stray{Dir: dir, Paths: byDir[dir]} })
}
