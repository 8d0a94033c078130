package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/internal/text"
)

// firstBrief reads the history that the user agrees to, and returns the working folder's brief.
func (e *env) firstBrief(withModel bool) (string, error) {
	historyErr := e.readHistory(withModel)
	// Reading may have given this folder's name to another project.
	if err := e.find(); err != nil {
		return "", errors.Join(historyErr, err)
	}
	if withModel {
		historyErr = errors.Join(historyErr, e.writeWithModel())
	}
	b, err := e.brief(e.cli.Args().First())
	return b.Text, errors.Join(historyErr, err)
}

// readHistory stores transcripts, with no model. A user who has just agreed to one is not asked again.
func (e *env) readHistory(agreed bool) error {
	ctx, options := e.cli.Context, app.UpdateOptions{Cause: app.ByInstall}
	overview, err := e.ws.Overview(ctx)
	if err != nil {
		return err
	}
	var projects, transcripts int
	for _, p := range overview.Projects {
		projects, transcripts = projects+min(1, p.Transcripts), transcripts+p.Transcripts
	}
	if transcripts == 0 {
		return nil
	}
	found := fmt.Sprintf("Found %s of %s.", text.Count(transcripts, "transcript"), text.Count(projects, "project"))
	const later = "`mem update --all` reads every project's, before the agents delete them."

	asks := isTerminal(os.Stdin) && !e.cli.Bool("yes")
	switch {
	case e.cli.Bool("repo") || !asks && !e.cli.Bool("yes"):
		// This much the next session here would read in any case.
		e.notef("%s Only this project's are read now; %s", found, later)
		search, err := e.ws.Transcripts(ctx)
		if err != nil || e.ws.Config.Hooks.Off()(search.Root) {
			return err
		}
		_, err = e.ws.Update(ctx, search.Paths(), options)
		return err
	case asks && !agreed:
		if !e.confirm("\n"+found+" Read them now, with no model?", defaultYes, os.Stdin) {
			e.notef("A project's transcripts are read after a session starts there. %s", later)
			return nil
		}
	}
	_, err = e.ws.UpdateAll(ctx, options)
	return err
}
