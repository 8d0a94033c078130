package levels

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/levels/compact"
	"github.com/mem-engine/mem/log"
)

// ReadSession reads the main thread of a transcript, in any format that holds a
// conversation. Each thing that it had to skip is described in a note.
func ReadSession(ctx context.Context, path string) (session compact.Session, notes []string, err error) {
	found, problems := host.Formats().Walk([]string{path})
	switch {
	case len(problems) > 0:
		return session, nil, errors.Join(problems...)
	case len(found) != 1:
		return session, nil, fmt.Errorf("%s holds %d transcripts; name one", path, len(found))
	}
	conversation, err := host.Formats().Load(ctx, found[0].Path)
	if err != nil {
		return session, nil, fmt.Errorf("%s: %w", path, err)
	}
	session = compact.Session{ID: conversation.Session, System: conversation.System}
	for _, m := range conversation.Messages {
		session.Messages = append(session.Messages, compact.Message(m))
	}
	for _, skip := range conversation.Skips {
		notes = append(notes, fmt.Sprintf("%s:%d: skipped %d: %s", path, skip.Line, skip.Count, skip.Reason))
	}
	return session, notes, nil
}

// Compact compacts a session with the project's pins, and with its store as the
// recorder: the rows go to the evidence log, and the runs and the state to the
// sessions' log, where a session is known by its content. If there is nothing to
// compact, nothing is written. The options' Recorder and Scrub are the project's own.
func (p *Project) Compact(ctx context.Context, session compact.Session, opts compact.Options) (compact.Result, error) {
	pins, pinsErr := p.Pins()
	filter, filterErr := p.forgottenFilter()
	if err := cmp.Or(pinsErr, filterErr); err != nil {
		return compact.Result{}, err
	}
	opts.Pins = slices.Concat(opts.Pins, lists.Map(pins, func(pin Pin) string { return pin.Text }))
	// A summary must not bring back, out of the transcript, what the user had erased.
	session.Messages = slices.Clone(session.Messages)
	for i, m := range session.Messages {
		session.Messages[i].Rows = filter.Admit(m.Rows)
	}
	if opts.Scrub = nil; len(filter.Marks) > 0 {
		opts.Scrub = filter.Scrub
	}
	rec := &sessionLog{project: p, engine: log.Embedded}
	if opts.Model != nil {
		rec.engine = log.Model
	}
	rec.unstored = marker.WithoutContract(session.Rows(), opts.Contract.Path)
	opts.Recorder = rec
	return session.Compact(ctx, compact.State{}, opts)
}
