package levels

import (
	"context"

	"github.com/mem-engine/mem/internal/transcript"
)

// IngestCommits is like [Project.Ingest], and also stores the commit messages of
// the branch that is checked out in repo. It runs git.
func (p *Project) IngestCommits(ctx context.Context, repo string, paths ...string) (Ingested, error) {
	rows, err := transcript.Commits(ctx, repo)
	if err != nil {
		return Ingested{Problems: []Problem{}}, err
	}
	sources, problems := fileSources(paths)
	sources = append(sources, source{path: repo, read: func(context.Context) (transcript.File, error) {
		return transcript.File{Rows: rows}, nil
	}})
	return p.ingestSources(ctx, sources, problems)
}
