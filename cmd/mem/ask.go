package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/render"
	"github.com/mem-engine/mem/levels"
)

func askCommand() *cli.Command {
	return &cli.Command{
		Name: "ask", ArgsUsage: "QUESTION",
		Usage: "answer a question from the history, with evidence",
		Description: `Reads the best matches first, and stops when it has enough. With no model set,
the answer is made of quotes.

Examples:
  mem ask "why did we drop the Redis cache?"
  mem ask "what did we do on 24 February?"
  mem ask --since 2w "what broke the release build?"`,
		Flags: append([]cli.Flag{
			&cli.IntFlag{Name: "turns", Value: levels.DefaultAskTurns, Usage: "read at most `N` chunks"},
		}, filterFlags()...),
		Action: action(1, anyNumber, runAsk),
	}
}

func runAsk(e *env) (err error) {
	question := strings.Join(e.cli.Args().Slice(), " ")
	options := levels.AskOptions{Turns: e.cli.Int("turns")}
	switch {
	case strings.TrimSpace(question) == "":
		return usagef("the question is empty")
	case options.Turns < 1:
		return usagef("--turns must be at least 1")
	}
	if options.Filter, err = e.rowFilter(); err != nil {
		return err
	}
	answer, err := e.ws.Ask(e.cli.Context, question, options)
	if err != nil {
		return err
	}
	return e.say(answer, render.Answer(answer))
}
