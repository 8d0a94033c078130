package main

import (
	"errors"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/hook"
	"github.com/mem-engine/mem/cmd/mem/internal/workspace"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

func init() { register(hookCommand) }

func hookCommand() *cli.Command {
	return &cli.Command{
		Name: "hook", Category: groupSetup, ArgsUsage: "EVENT",
		Usage: "what a host runs as a session starts, compacts and ends",
		Description: `"mem install" sets these up. The host's JSON comes on standard input.

  session-start  gives the brief, and starts an update in the background
  pre-compact    saves the session's summary and contract for the next brief
  before-prompt  gives the brief after a compression, for Gemini CLI
  session-end    starts an update in the background

A hook always exits 0, and "mem status" shows what went wrong. MEM_DISABLE=1, or
a folder in the setting hooks.disable, turns them off.

Example:
  echo '{"source":"startup"}' | mem hook session-start`,
		Action: plainAction(1, 1, runHook),
	}
}

func runHook(e *env) error {
	worker := hook.Worker{Request: e.request(), Stdin: os.Stdin, Stdout: os.Stdout}
	worker.Update = func(ws *workspace.Workspace, paths []string) error {
		e.ws = ws
		return e.withProject(store.Create, func(p *levels.Project) error {
			return e.updateQuietly(p, paths, ws.Config.Model != nil && ws.Config.Model.Background)
		})
	}
	return worker.Run(e.cli.Context, e.cli.Args().First())
}

// updateQuietly is an update that nobody asked for in so many words. It prints
// no memory, and without the model it leaves that model's work as it is.
func (e *env) updateQuietly(p *levels.Project, paths []string, withModel bool) error {
	if _, err := p.Ingest(e.cli.Context, paths...); err != nil && !errors.Is(err, levels.ErrNothingUsable) {
		return err
	}
	if counts, err := p.Store.Counts(); err != nil || counts.Rows == 0 {
		return err
	}
	p.KeepModelWork = e.ws.Config.Model != nil
	if withModel {
		p.KeepModelWork = false
		if err := e.useModel(p); err != nil {
			return err
		}
	}
	if _, err := p.Extract(e.cli.Context, levels.ExtractOptions{}); err != nil {
		return err
	}
	_, err := p.Synthesize(e.cli.Context)
	return err
}
