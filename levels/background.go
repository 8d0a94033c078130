package levels

import (
	"context"
	"errors"
	"slices"

	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/store"
)

// updateWithoutModel does all that costs nothing, and replaces nothing that the model made.
func (p *Project) updateWithoutModel(ctx context.Context, options ExtractOptions, ahead tallies, updated *Updated) (err error) {
	free := *p
	free.Model, free.KeepModelWork = nil, true
	if updated.Extractions, err = free.extract(ctx, options, ahead); err != nil {
		return err
	}
	shown, err := p.shownRun("")
	if err == nil && shown.Engine != log.Model {
		updated.Synthesized, err = free.Synthesize(ctx)
	} else if err == nil {
		updated.Memory, err = p.view(shown.Memory)
	}
	return errors.Join(err, free.findNewRules(ctx))
}

// worthAsking reports whether the model has work to finish, or enough to read.
// Only the sieve can tell, so without it anything is enough.
func (p *Project) worthAsking(options ExtractOptions) (bool, error) {
	queries, queriesErr := p.queries()
	plans, plansErr := p.newPlanner(options.Since)
	synthesis, synthesisErr := p.Store.LastRun(store.RunFilter{Stream: log.Synthesis})
	if err := errors.Join(queriesErr, plansErr, synthesisErr); err != nil {
		return false, err
	}
	var read []int
	begun := false
	for _, query := range queries {
		pos, err := p.position(query)
		if err != nil || pos.engine == log.Model && pos.unfinished() {
			return true, err
		}
		if p.isSieved(pos) {
			read, begun = append(read, pos.done.Position), begun || pos.done.ID != ""
		}
	}
	if len(read) == 0 || begun && (synthesis.Engine != log.Model || !synthesis.Reason.Done()) {
		return true, nil
	}
	if slices.Min(read) >= plans.stored {
		return false, nil
	}
	s, err := plans.sieve(slices.Min(read))
	if err != nil {
		return false, err
	}
	return s.WorthCalls() || !begun && !s.LikelyEmpty(), nil
}
