package levels

import (
	"context"
	"errors"
	"time"
)

// UpdateOptions say what an update reads. With the zero value it reads no file,
// and brings the memories up to date with the rows that are stored.
type UpdateOptions struct {
	// Paths are transcripts, documents and folders of them.
	Paths []string
	// Repo is a repository whose commit messages are read too.
	Repo string
	// Since passes over the unread rows that are older, for good.
	Since time.Time
	// Whole is [ExtractOptions.Whole].
	Whole bool
	// Background has a model wait until enough is unread to be worth its calls.
	// Meanwhile the embedded client does what it can.
	Background bool
	// AfterIngest, if set, is given the outcome of the ingest before any query
	// runs, and may set the project's model. The update goes on if it returns nil.
	AfterIngest func(Ingested, error) error
}

// Updated is the outcome of an update. Its Memory is the project's.
type Updated struct {
	Synthesized
	Ingested    Ingested     `json:"ingested"`
	Extractions []Extraction `json:"extractions"`
}

// Update brings the project's memory up to date: it is [Project.Ingest],
// [Project.Extract], [Project.Synthesize] and [Project.Embed] in turn. Only what is new costs
// time. After an error, what was done is kept, and the next call carries on.
func (p *Project) Update(ctx context.Context, options UpdateOptions) (updated Updated, err error) {
	var ahead tallies
	if len(options.Paths) > 0 || options.Repo != "" {
		updated.Ingested, ahead, err = p.ingestAhead(ctx, options.Repo, options.Paths)
	}
	if options.AfterIngest != nil {
		err = options.AfterIngest(updated.Ingested, err)
	}
	if err == nil {
		err = p.updateMemories(ctx, options, ahead, &updated)
	}
	if err == nil {
		err = p.Embed(ctx)
	}
	return updated, err
}

func (p *Project) updateMemories(ctx context.Context, options UpdateOptions, ahead tallies, updated *Updated) (err error) {
	extract := ExtractOptions{Since: options.Since, Whole: options.Whole}
	if options.Background && p.Model != nil {
		if err := p.updateWithoutModel(ctx, extract, ahead, updated); err != nil {
			return err
		}
		ahead = nil // they are used up
		if worth, err := p.worthAsking(extract); !worth || err != nil {
			return err
		}
	}
	if updated.Extractions, err = p.extract(ctx, extract, ahead); err == nil {
		updated.Synthesized, err = p.Synthesize(ctx)
	}
	if ctx.Err() != nil {
		return err
	}
	return errors.Join(err, p.findNewRules(ctx))
}
