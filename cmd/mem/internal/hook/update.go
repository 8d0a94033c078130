package hook

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/cmd/mem/internal/brief"
	"github.com/mem-engine/mem/internal/disk"
)

// endWait is how long the end of a session stays for its update. After /clear
// the next session starts at once, and a start has no time to wait.
const endWait = 500 * time.Millisecond

// queue returns the project's queue. The project is registered first, which settles its name.
func (c *call) queue() (queue, error) {
	err := c.ws.Register()
	return queue{c.ws.Home, c.ws.Project.Name}, err
}

func (c *call) updateAtStart() error {
	q, err := c.queue()
	if err != nil {
		return err
	}
	if err := q.begin(c.in.Transcript); err != nil {
		return err
	}
	return c.startServing(q, func() {})
}

// awaitTranscript gives a host that writes late a second to write what came before the call.
func (c *call) awaitTranscript(ctx context.Context) {
	if !c.host.WritesLate {
		return
	}
	disk.PollFor(ctx, time.Second, func() bool { // What is still missing, the next start reads.
		info, err := os.Stat(c.in.Transcript)
		return err == nil && info.ModTime().After(c.in.Time)
	})
}

func (c *call) sessionEnd(ctx context.Context) error {
	c.awaitTranscript(ctx)
	q, err := c.queue()
	if err != nil {
		return err
	}
	request, err := q.end(c.in.Transcript)
	if err != nil {
		return err
	}
	return c.startServing(q, func() { request.await(ctx, endWait) })
}

// startServing starts a process for the queue, unless one is at work, and calls
// wait. From then on the process has low priority. It outlives the host.
func (c *call) startServing(q queue, wait func()) error {
	// Another hook that holds the lock for this test goes on to start a process too.
	lock, err := q.tryLock()
	if err != nil {
		return err
	} else if lock == nil {
		wait()
		return nil
	}
	lock.Unlock()

	self, selfErr := os.Executable()
	flags, flagsErr := c.request.Flags()
	if err := errors.Join(selfErr, flagsErr); err != nil {
		return err
	}
	cmd := exec.Command(self, append([]string{"hook", catchUp}, flags...)...)
	cmd.Dir, cmd.SysProcAttr = c.ws.Project.Root, &syscall.SysProcAttr{Setsid: true}
	cmd.Env = append(os.Environ(), "MEM_HOME="+q.home) // It may have been given relative to another folder.
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("start an update: %w", err)
	}
	wait()
	const lowPriority = 10
	_ = syscall.Setpriority(syscall.PRIO_PGRP, cmd.Process.Pid, lowPriority) // It is only a courtesy.
	return cmd.Process.Release()
}

// catchUp is the process that startServing starts. It writes a line for each update that it does.
func (c *call) catchUp(ctx context.Context) error {
	sweep(c.sessionsDir())
	err := queue{c.ws.Home, c.ws.Project.Name}.serve(func(named []string) error {
		search, err := c.ws.Transcripts(ctx)
		if err != nil {
			return err
		}
		_, err = c.ws.Update(ctx, append(search.Paths(), named...), app.UpdateOptions{Cause: app.ByHook})
		if err := errors.Join(err, c.ws.SyncInBackground(ctx)); err != nil {
			return err
		}
		_, err = fmt.Fprintln(c.out, "updated")
		return err
	})
	if err != nil {
		return err
	}
	// These can take minutes, so the queue is free meanwhile for another process to serve.
	brief.CheckNames(ctx, c.ws, time.Minute)
	return c.ws.Embed(ctx)
}
