package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/mem-engine/mem/cmd/mem/internal/workspace"
	"github.com/mem-engine/mem/internal/text"
)

// firstBrief reads the history that the user agrees to, and returns the working folder's brief.
func (e *env) firstBrief() (string, error) {
	historyErr := e.readHistory()
	// Reading may have given this folder's name to another project.
	ws, err := workspace.Find(e.request())
	if err != nil {
		return "", errors.Join(historyErr, err)
	}
	e.ws = ws
	b, err := e.brief()
	return b.Text, errors.Join(historyErr, err)
}

func (e *env) readHistory() error {
	ctx, options := e.cli.Context, workspace.UpdateOptions{Progress: e.progress.update}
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

	asks := term.IsTerminal(int(os.Stdin.Fd())) && !e.cli.Bool("yes")
	switch {
	case e.cli.Bool("repo") || !asks && !e.cli.Bool("yes"):
		// This much the next session here would read in any case.
		e.notef("%s Only this project's are read now; %s", found, later)
		search, err := e.ws.Transcripts(ctx)
		if err != nil || e.ws.Config.Hooks.Off()(search.Root) {
			return err
		}
		return e.ws.Update(ctx, search.Paths(), options)
	case asks && !e.agrees(found+" Read them now, with no model?"):
		e.notef("A project's transcripts are read after a session starts there. %s", later)
		return nil
	}
	return e.ws.UpdateAll(ctx, options)
}

// agrees asks a question on the terminal, to which a bare Enter is yes.
func (e *env) agrees(question string) bool {
	fmt.Fprintf(os.Stderr, "\n%s [Y/n] ", question)
	answer := make(chan bool, 1)
	go func() {
		line, err := bufio.NewReader(os.Stdin).ReadString('\n')
		answer <- err == nil && strings.HasPrefix("yes", strings.ToLower(strings.TrimSpace(line)))
	}()
	select {
	case yes := <-answer:
		return yes
	case <-e.cli.Done():
		return false
	}
}
