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

// sessionWriter stores conversations as the project's sessions, off the path of any request.
type sessionWriter struct {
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

func startSessionWriter(ctx context.Context, project project, notify func(string)) *sessionWriter {
	w := &sessionWriter{project: project, notify: notify, seen: map[memory.SHA]bool{},
		queue: make(chan conversation, backlog), closing: make(chan struct{})}
	w.closed = beside.Go(func() error { return w.run(ctx) })
	return w
}

// add takes a request with its reply, which is left out if it was cut short.
func (w *sessionWriter) add(req *request, answer reply) {
	messages := rawOf(req.messages)
	if answer.finished {
		messages = append(messages, answer.message())
	} else if req.opening() == len(messages) {
		return // a session is named by its first reply
	}
	select {
	case w.queue <- conversation{messages, time.Now()}:
	case <-w.closing:
	}
}

// close writes what is left.
func (w *sessionWriter) close() error {
	close(w.closing)
	return <-w.closed
}

// run outlives a panic in any of its steps, or the clients would wait for it for good.
func (w *sessionWriter) run(ctx context.Context) error {
	tick := time.NewTicker(storeEvery)
	defer tick.Stop()
	for {
		select {
		case c := <-w.queue:
			w.read(c)
		case <-tick.C:
			err := w.write(ctx)
			if err != nil && !w.failing {
				w.notify(err.Error() + "; trying again until it works")
			}
			w.failing = err != nil
		case <-w.closing:
			for len(w.queue) > 0 {
				w.read(<-w.queue)
			}
			return w.write(ctx)
		}
	}
}

func (w *sessionWriter) read(c conversation) {
	var session compact.Session
	if err := beside.Catch(func() (err error) {
		session, err = readSession(c.messages, c.at, w.project)
		return err
	}); err != nil {
		w.notify(fmt.Sprintf("a conversation is not stored: %v", err))
	}
	for _, row := range session.Rows() {
		if !w.seen[row.SHA] {
			w.seen[row.SHA] = true
			w.pending = append(w.pending, row)
		}
	}
}

func (w *sessionWriter) write(ctx context.Context) error {
	if len(w.pending) == 0 {
		return nil
	}
	if err := beside.Catch(func() error { return w.project.store(ctx, w.pending) }); err != nil {
		return fmt.Errorf("the latest messages are not stored: %w", err)
	}
	w.pending = nil
	clear(w.seen)
	return nil
}
