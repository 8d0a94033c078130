package hook

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/mem-engine/mem/internal/disk"
	"github.com/mem-engine/mem/memory"
)

// queue holds a project's requests for an update. However many hooks fire, one
// process serves them, and it ends when none is left.
type queue struct{ home, project string }

func (q queue) dir() string { return filepath.Join(q.home, "locks", q.project, "_requests") }

func (q queue) tryLock() (*disk.Lock, error) { return disk.TryLock(q.dir()+".lock", disk.Exclusive) }

// add asks for an update. The request is a link to a transcript that it should
// read besides those it finds, since a link is made whole in one step.
func (q queue) add(transcript string) error {
	if err := os.MkdirAll(q.dir(), disk.DirMode); err != nil {
		return err
	}
	if !filepath.IsAbs(transcript) {
		transcript = "none"
	}
	if err := os.Symlink(transcript, filepath.Join(q.dir(), string(memory.Digest(transcript)))); !errors.Is(err, os.ErrExist) {
		return err
	}
	return nil
}

func (q queue) waiting() []os.DirEntry {
	requests, _ := os.ReadDir(q.dir()) // No folder is no request.
	return requests
}

// serve calls update until there are no requests, unless another process is doing that.
func (q queue) serve(update func(transcripts []string) error) error {
	// A request that comes as the lock is being freed starts no process, so look again after each round.
	for len(q.waiting()) > 0 {
		lock, err := q.tryLock()
		if lock == nil {
			return err
		}
		err = q.round(update)
		if lock.Unlock(); err != nil {
			return err
		}
	}
	return nil
}

func (q queue) round(update func(transcripts []string) error) error {
	var transcripts []string
	for _, request := range q.waiting() {
		link := filepath.Join(q.dir(), request.Name())
		transcript, _ := os.Readlink(link)
		if info, err := os.Stat(link); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			transcripts = append(transcripts, transcript)
		}
		if err := os.RemoveAll(link); err != nil {
			return err
		}
	}
	err := update(transcripts)
	if err != nil {
		for _, transcript := range transcripts {
			err = errors.Join(err, q.add(transcript))
		}
	}
	return err
}

// request asks for an update, and starts a process for it unless one is at work.
// The process is given the flags, runs in dir and outlives the host.
func (q queue) request(transcript, dir string, flags []string) error {
	if err := q.add(transcript); err != nil {
		return fmt.Errorf("ask for an update: %w", err)
	}
	// Another hook that holds the lock for this test goes on to start a process too.
	lock, err := q.tryLock()
	if lock == nil {
		return err
	}
	lock.Unlock()

	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(self, append([]string{"hook", catchUp}, flags...)...)
	cmd.Dir, cmd.SysProcAttr = dir, &syscall.SysProcAttr{Setsid: true}
	cmd.Env = append(os.Environ(), "MEM_HOME="+q.home) // It may have been given relative to another folder.
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("start an update: %w", err)
	}
	const lowPriority = 10
	_ = syscall.Setpriority(syscall.PRIO_PGRP, cmd.Process.Pid, lowPriority) // It is only a courtesy.
	return cmd.Process.Release()
}
