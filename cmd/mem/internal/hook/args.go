package hook

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/internal/host"
)

// catchUp is the update that the other hooks start in the background.
const catchUp = "catch-up"

// Events are the hooks that a host can call.
var Events = []string{host.SessionStart, host.BeforePrompt, host.AfterTool, host.PreCompact, host.SessionEnd}

// commandLine is what a hook was started with.
type commandLine struct {
	args    []string
	event   string
	request app.Request
}

// Is reports whether mem's arguments call a hook. A request for help does not.
func Is(args []string) bool {
	words, _, _ := split(args)
	return len(words) > 0 && words[0] == "hook" &&
		!slices.ContainsFunc(args, func(arg string) bool { return arg == "--help" || arg == "-h" })
}

// parse reads the arguments of a hook. The event is set even if they are wrong.
func parse(args []string) (commandLine, error) {
	words, request, err := split(args)
	line := commandLine{args: args, event: "(none)", request: request}
	if len(words) > 1 {
		line.event = words[1]
	}
	switch {
	case err != nil:
	case !slices.Contains(Events, line.event) && line.event != catchUp:
		err = fmt.Errorf("the event must be one of %s", strings.Join(Events, ", "))
	case len(words) > 2:
		err = fmt.Errorf("unexpected argument %q", words[2])
	}
	return line, err
}

// split takes out the flags that every command has, and goes on past a wrong one.
func split(args []string) (words []string, request app.Request, err error) {
	flags := flag.NewFlagSet("hook", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&request.Project, "project", "", "")
	flags.StringVar(&request.Config, "config", "", "")
	flags.Bool("json", false, "")
	for len(args) > 0 {
		wrong := flags.Parse(args)
		rest := flags.Args()
		if err = cmp.Or(err, wrong); len(rest) == len(args) {
			words, rest = append(words, rest[0]), rest[1:]
		}
		args = rest
	}
	return words, request, err
}
