package hook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/cmd/mem/internal/config"
	"github.com/mem-engine/mem/cmd/mem/internal/project"
	"github.com/mem-engine/mem/internal/host"
)

// call is one hook at work.
type call struct {
	commandLine
	in   host.Call
	host *host.Host
	out  io.Writer
	ws   *app.Workspace
}

// work does what a command line asks, and writes to out what is for the host.
func work(ctx context.Context, line commandLine, in host.Call, out io.Writer) error {
	c := &call{commandLine: line, in: in, host: in.Caller(), out: out}
	var err error
	// A project that is named needs no folder to be found by.
	if c.request.Dir, err = livingDir(c.in.Dir); err != nil && c.request.Project == "" {
		return err
	}
	// What an update leaves undone for want of a lock, the next session's does.
	if c.request.Wait = 2 * time.Second; c.event == catchUp {
		c.request.Wait = 30 * time.Second
	}
	if c.ws, err = app.Find(c.request); err != nil {
		return err
	}
	if off := c.ws.Config.Hooks.Off(); off(c.in.Dir) || off(c.request.Dir) {
		return nil
	}
	switch c.event {
	case host.SessionStart:
		return c.sessionStart(ctx)
	case host.BeforePrompt:
		return c.beforePrompt(ctx)
	case host.AfterTool:
		return c.afterTool(ctx)
	case host.PreCompact:
		return c.preCompact(ctx)
	case host.SessionEnd:
		return c.sessionEnd(ctx)
	}
	return c.catchUp(ctx)
}

// livingDir returns dir or, since a worktree can be deleted before its session
// ends, another folder of the same project.
func livingDir(dir string) (string, error) {
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	home, err := config.Home()
	if err != nil {
		return "", err
	}
	origin := project.Origin{Dir: dir}
	owners, ownersErr := project.Owners(home, project.RootOf(dir), []project.Origin{origin})
	known, listErr := project.List(home)
	if i := slices.IndexFunc(known, func(p project.Project) bool { return p.Name == owners[origin] && !p.Gone() }); i >= 0 {
		return known[i].Root, nil
	}
	if root := project.RootOf(dir); root != "" {
		return root, nil
	}
	return "", errors.Join(fmt.Errorf("the session's folder %s is gone, and is of no known project", dir), ownersErr, listErr)
}
