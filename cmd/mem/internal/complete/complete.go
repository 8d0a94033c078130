// Package complete completes mem's command line. The shells' scripts know no
// command or flag: they hand the words to mem, which walks its own command tree.
package complete

import (
	"context"
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/text"
)

// Shells lists what [Script] accepts.
const Shells = "bash, zsh or fish"

//go:embed scripts
var scripts embed.FS

// Script returns the script that sets completion up in a shell.
func Script(shell string) (string, error) {
	script, err := scripts.ReadFile("scripts/mem." + shell)
	if err != nil {
		return "", fmt.Errorf("unknown shell %q: name %s", shell, Shells)
	}
	return string(script), nil
}

// Reply is what a word may become: one of the choices, or the name of a file.
type Reply struct {
	Choices []Choice
	Files   bool
}

// Choice is a word, and what it means.
type Choice struct{ Word, About string }

// String returns the reply as the scripts read it: the line "files", or the line
// "words" and then each word on a line, with a tab before what it means.
func (r Reply) String() string {
	if r.Files {
		return "files\n"
	}
	var b strings.Builder
	b.WriteString("words\n")
	for _, choice := range r.Choices {
		fmt.Fprintf(&b, "%s\t%s\n", choice.Word, text.Line(choice.About))
	}
	return b.String()
}

// Complete completes the last of the words that follow "mem". In --flag=value it
// completes the value alone. It has no error: what cannot be read offers nothing.
func Complete(ctx context.Context, root *cli.Command, words []string) Reply {
	l := line{root: root, command: root, values: map[string]string{}}
	last := ""
	for i, word := range words {
		if last = word; i < len(words)-1 {
			l.read(word)
		}
	}
	if l.isFlag(last) && strings.Contains(last, "=") {
		var flag string
		flag, last, _ = strings.Cut(last, "=")
		if l.read(flag); l.pending == nil {
			return Reply{}
		}
	}
	reply := l.next(ctx, last)
	reply.Choices = slices.DeleteFunc(reply.Choices, func(c Choice) bool { return !strings.HasPrefix(c.Word, last) })
	return reply
}

// line is what the words so far have said. Flags may stand anywhere before "--".
type line struct {
	root, command *cli.Command
	// pending is the flag whose value comes next.
	pending cli.DocGenerationFlag
	values  map[string]string
	// arguments counts the words that are neither a command nor a flag.
	arguments        int
	flagsEnded, help bool
}

func (l *line) isFlag(word string) bool {
	return l.pending == nil && !l.flagsEnded && strings.HasPrefix(word, "-")
}

func (l *line) read(word string) {
	switch {
	case l.pending != nil:
		l.values[l.pending.Names()[0]], l.pending = word, nil
	case word == "--" && !l.flagsEnded:
		l.flagsEnded = true
	case l.isFlag(word):
		name, value, joined := strings.Cut(strings.TrimLeft(word, "-"), "=")
		for _, flag := range described(l.command.Flags) {
			if flag.TakesValue() && slices.Contains(flag.Names(), name) {
				l.pending = flag
			}
		}
		if joined && l.pending != nil {
			l.read(value)
		}
	case word == "help" && len(l.command.Subcommands) > 0:
		l.help = true
	case l.arguments == 0 && l.command.Command(word) != nil:
		l.command = l.command.Command(word)
	default:
		l.arguments++
	}
}

// next returns all that may stand in the place of the word being typed.
func (l *line) next(ctx context.Context, typed string) Reply {
	switch {
	case l.pending != nil:
		return l.flagValues(ctx, l.pending)
	case l.isFlag(typed):
		return Reply{Choices: l.flags()}
	case len(l.command.Subcommands) > 0 && l.arguments == 0:
		return Reply{Choices: l.subcommands()}
	case l.help, l.arguments > 0 && !strings.Contains(l.command.ArgsUsage, "..."):
		return Reply{}
	case strings.HasPrefix(l.command.ArgsUsage, "FILE |") && strings.ContainsAny(typed, "/."):
		return Reply{Files: true}
	}
	return l.argumentValues(ctx)
}

func (l *line) flags() []Choice {
	return lists.Map(described(append(l.command.VisibleFlags(), cli.HelpFlag)), func(flag cli.DocGenerationFlag) Choice {
		return Choice{"--" + flag.Names()[0], strings.ReplaceAll(flag.GetUsage(), "`", "")}
	})
}

func (l *line) subcommands() []Choice {
	choices := lists.Map(l.command.VisibleCommands(), func(c *cli.Command) Choice { return Choice{c.Name, c.Usage} })
	if l.command == l.root && !l.help {
		choices = append(choices, Choice{"help", "show a command's flags and examples"})
	}
	return choices
}

func described(flags []cli.Flag) (all []cli.DocGenerationFlag) {
	for _, flag := range flags {
		if flag, ok := flag.(cli.DocGenerationFlag); ok {
			all = append(all, flag)
		}
	}
	return all
}
