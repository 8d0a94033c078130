package levels

import (
	"context"

	"github.com/mem-engine/mem/internal/beside"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/loop/extractive"
)

// tallies has the embedded client as each of some runs left it, by the run's id.
type tallies map[string]*extractive.Client

// ingestAhead is an ingest that, while it keeps one core busy, reads on another what the queries will start from.
func (p *Project) ingestAhead(ctx context.Context, repo string, paths []string) (Ingested, tallies, error) {
	ahead := tallies{}
	var read <-chan error
	ingested, err := p.ingest(ctx, repo, paths, func() { read = beside.Go(func() error { return p.readStarts(ahead) }) })
	if read != nil {
		<-read // whoever needs what could not be read will try again, and report why
	}
	return ingested, ahead, err
}

// readStarts reads the queries' memories, which the store then keeps at hand, and their tallies.
func (p *Project) readStarts(into tallies) error {
	queries, err := p.queries()
	for _, query := range queries {
		run, err := p.currentRun(query)
		if err == nil {
			_, err = p.Store.Memory(run.Memory)
		}
		if err == nil && run.Engine == log.Embedded {
			into[run.ID], err = p.savedTally(run)
		}
		if err != nil {
			return err
		}
	}
	return err
}
