package proxy

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/mem-engine/mem/internal/beside"
	"github.com/mem-engine/mem/levels/compact"
	"github.com/mem-engine/mem/memory"
)

const (
	// host and source stand where a row from a transcript has its agent and its file.
	host, source = "proxy", "(proxy)"
	// storeEvery is how long rows wait for others to be written with. Each write is a file of the log.
	storeEvery = 2 * time.Second
	// backlog is how many exchanges may wait to be read before their clients wait too.
	backlog = 64
)

// readSession reads a conversation's messages. They have no times, so each row
// is given that of the request, which lasts only for the rows that are new.
func readSession(messages []json.RawMessage, at time.Time, project project) (compact.Session, error) {
	session, err := compact.NewSession(messages)
	dir, branch := project.ws.Project.Root, project.ws.Branch()
	for _, m := range session.Messages {
		for i := range m.Rows {
			row := &m.Rows[i]
			row.Time, row.Host, row.Source, row.Dir, row.Branch = at.UTC(), host, source, dir, branch
		}
	}
	return session, err
}

// recorder stores conversations as the project's sessions, off the path of any request.
type recorder struct {
	project project
	notify  func(string)
	queue   chan conversation
	closing chan struct{}
	closed  <-chan error

	// pending has the rows to write, each once, and seen their shas.
	pending []memory.Row
	seen    map[memory.SHA]bool
	// failing says that the last write failed, and that this has been told.
	failing bool
}

type conversation struct {
	messages []json.RawMessage
	at       time.Time
}

func startRecorder(ctx context.Context, project project, notify func(string)) *recorder {
	r := &recorder{project: project, notify: notify, seen: map[memory.SHA]bool{},
		queue: make(chan conversation, backlog), closing: make(chan struct{})}
	r.closed = beside.Go(func() error { return r.run(ctx) })
	return r
}

// add takes a request with its reply, which is left out if it was cut short.
func (r *recorder) add(req *request, answer reply) {
	messages := rawOf(req.messages)
	if answer.finished {
		messages = append(messages, answer.message())
	} else if req.opening() == len(messages) {
		return // a session is named by its first reply
	}
	select {
	case r.queue <- conversation{messages, time.Now()}:
	case <-r.closing:
	}
}

// close writes what is left.
func (r *recorder) close() error {
	close(r.closing)
	return <-r.closed
}

// run outlives a panic in any of its steps, or the clients would wait for it for good.
func (r *recorder) run(ctx context.Context) error {
	tick := time.NewTicker(storeEvery)
	defer tick.Stop()
	for {
		select {
		case c := <-r.queue:
			r.read(c)
		case <-tick.C:
			err := r.write(ctx)
			if err != nil && !r.failing {
				r.notify(err.Error() + "; trying again until it works")
			}
			r.failing = err != nil
		case <-r.closing:
			for len(r.queue) > 0 {
				r.read(<-r.queue)
			}
			return r.write(ctx)
		}
	}
}

func (r *recorder) read(c conversation) {
	var session compact.Session
	if err := beside.Catch(func() (err error) {
		session, err = readSession(c.messages, c.at, r.project)
		return err
	}); err != nil {
		r.notify(fmt.Sprintf("a conversation is not stored: %v", err))
	}
	for _, row := range session.Rows() {
		if !r.seen[row.SHA] {
			r.seen[row.SHA] = true
			r.pending = append(r.pending, row)
		}
	}
}

func (r *recorder) write(ctx context.Context) error {
	if len(r.pending) == 0 {
		return nil
	}
	if err := beside.Catch(func() error { return r.project.store(ctx, r.pending) }); err != nil {
		return fmt.Errorf("the latest messages are not stored: %w", err)
	}
	r.pending = nil
	clear(r.seen)
	return nil
}
