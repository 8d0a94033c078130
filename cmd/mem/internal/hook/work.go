package hook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/cmd/mem/internal/brief"
	"github.com/mem-engine/mem/cmd/mem/internal/config"
	"github.com/mem-engine/mem/cmd/mem/internal/project"
	"github.com/mem-engine/mem/store"
)

// call is one hook at work.
type call struct {
	commandLine
	in  input
	out io.Writer
	ws  *app.Workspace
}

// work does what a command line asks, and writes to out what is for the host.
func work(ctx context.Context, line commandLine, in input, out io.Writer) error {
	c := &call{commandLine: line, in: in, out: out}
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
	case SessionStart:
		return c.sessionStart(ctx)
	case PreCompact:
		return c.preCompact(ctx)
	case BeforePrompt:
		return c.beforePrompt(ctx)
	case SessionEnd:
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

func (c *call) sessionStart(ctx context.Context) error {
	// The update comes last, so that it takes no time from the brief.
	return errors.Join(c.giveBrief(ctx, "SessionStart", c.in.Source == "compact"), c.updateAtStart())
}

// giveBrief prints as much of the brief as can be had.
func (c *call) giveBrief(ctx context.Context, hostEvent string, compacted bool) error {
	material, err := brief.Gather(ctx, c.ws, store.Peek, c.in.Session)
	give := func(b brief.Brief) error { return printContext(c.out, hostEvent, b.Text) }
	limit := c.ws.Config.Context.Bytes
	if compacted {
		// A handover and the latest session are for a fresh start.
		material.Pointers = nil
		return errors.Join(err, c.recall(&material), give(material.Write(limit)))
	}

	handover := c.ws.Handover()
	var peekErr, takeErr error
	material.Handover, peekErr = handover.Peek()
	if material.Handover != "" && (c.in.Source == "resume" || c.in.Source == "fork") {
		// This may be the very session that wrote it.
		material.Handover, material.Pointers = "", append(material.Pointers, brief.HandoverWaits)
	}
	b := material.Write(limit)
	if b.Handover {
		var taken bool
		if taken, takeErr = handover.Take(func(string) error { return give(b) }); taken {
			return errors.Join(err, takeErr)
		}
		// Another session was quicker.
		material.Handover = ""
		b = material.Write(limit)
	}
	return errors.Join(err, peekErr, takeErr, give(b))
}

// printContext writes the one form of output that all three hosts accept.
func printContext(w io.Writer, hostEvent, text string) error {
	if text == "" {
		return nil
	}
	var output struct {
		Specific struct {
			Event   string `json:"hookEventName"`
			Context string `json:"additionalContext"`
		} `json:"hookSpecificOutput"`
	}
	output.Specific.Event, output.Specific.Context = hostEvent, text
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(output)
}
