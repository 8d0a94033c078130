package levels

import (
	"errors"

	"github.com/mem-engine/mem/internal/beside"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/loop/extractive"
)

// headStart reads, while an ingest keeps one core busy, what the queries will start from.
// It reports no error: whoever needs what it could not read will try again.
type headStart struct {
	done <-chan error
	// clients has the embedded client as each run left it, by the run's id.
	clients map[string]*extractive.Client
}

func (h *headStart) begin(p *Project) {
	h.clients = map[string]*extractive.Client{}
	h.done = beside.Go(func() error {
		queries, err := p.queries()
		for _, query := range queries {
			err = errors.Join(err, h.read(p, query))
		}
		return err
	})
}

func (h *headStart) read(p *Project, query Query) error {
	run, err := p.currentRun(query)
	if err != nil {
		return err
	}
	// The store keeps the memory at hand.
	if _, err := p.Store.Memory(run.Memory); err != nil || run.Engine != log.Embedded {
		return err
	}
	client, err := p.savedTally(run)
	h.clients[run.ID] = client
	return err
}

// end waits for the reading, if it began.
func (h *headStart) end() {
	if h.done != nil {
		<-h.done
	}
}
