package main

import (
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/brief"
	"github.com/mem-engine/mem/cmd/mem/internal/install"
	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/store"
)

func contextCommand() *cli.Command {
	return &cli.Command{
		Name:  "context",
		Usage: "print the brief that an agent gets as a session starts",
		Description: `The brief has the pins, the part of the memory that is true of this checkout
today, and a pending handover, which stays pending. It leaves out what the host's
own instruction files say. With no --host, those are:
` + strings.Join(host.UsualFiles, ", ") + `.

Examples:
  mem context
  mem context --host codex --json | jq .left_out`,
		Flags:  []cli.Flag{&cli.StringFlag{Name: "host", Usage: "give the brief of `HOST`: " + install.Choices()}},
		Action: action(0, 0, runContext),
	}
}

func runContext(e *env) error {
	name := e.cli.String("host")
	if _, err := install.Find(name, host.User{}, ""); name != "" && err != nil {
		return usageError{err}
	}
	b, err := e.brief(name)
	if err != nil {
		return err
	}
	if b.Text == "" {
		e.notef("Project %s has no memory yet, so the brief is empty; `mem update` makes one.", e.ws.Project.Name)
	}
	return e.say(b, b.Text)
}

// brief returns what a session in the working folder would be given. The host's name may be "".
func (e *env) brief(hostName string) (brief.Brief, error) {
	dir, _ := os.Getwd() // Without it, the checkout's top stands in.
	material, err := brief.Gather(e.cli.Context, e.ws, store.Existing, brief.Reader{Host: host.Named(hostName), Dir: dir, Patience: 3 * time.Second})
	if err == nil {
		material.Handover, err = e.ws.Handover().Peek()
	}
	return material.Write(e.ws.Config.Context.Bytes), err
}
