package answer

import (
	"context"

	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/memory"
)

// Listing is a [loop.Client] for an answer that is known already, and whose
// evidence is all in the first input.
type Listing []memory.Entry

// Step gives the answer.
func (l Listing) Step(_ context.Context, req loop.Request) (loop.Reply, error) {
	return loop.Reply{Entries: l, Update: req.ChangedBy(l), Exit: true}, nil
}
