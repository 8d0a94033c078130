package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/mem-engine/mem/levels"
)

// progress shows long work: on one changing line in a terminal, and otherwise as
// a line now and then. Short work shows nothing.
type progress struct {
	out      *os.File
	terminal bool

	mu    sync.Mutex
	next  time.Time
	shown bool
}

func newProgress(out *os.File) *progress {
	terminal := isTerminal(out) && os.Getenv("TERM") != "dumb"
	return &progress{out: out, terminal: terminal, next: time.Now().Add(300 * time.Millisecond)}
}

func (p *progress) update(at levels.Progress) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if now.Before(p.next) {
		return
	}
	unit := map[string]string{"ingest": "files", "extract": "chunks", "synthesize": "memories", "embed": "rows", "download": "MB"}[at.Step]
	line := fmt.Sprintf("%s: %d of %d %s", at.Step, at.Done, at.Total, unit)
	if p.terminal {
		fmt.Fprint(p.out, "\r\x1b[K", line)
		p.next, p.shown = now.Add(100*time.Millisecond), true
	} else {
		fmt.Fprintln(p.out, line)
		p.next = now.Add(3 * time.Second)
	}
}

// clear takes the line off the terminal, to make way for other output.
func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shown {
		fmt.Fprint(p.out, "\r\x1b[K")
		p.shown = false
	}
}
