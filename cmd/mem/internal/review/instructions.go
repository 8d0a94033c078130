package review

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mem-engine/mem/cmd/mem/internal/brief"
	"github.com/mem-engine/mem/cmd/mem/internal/recall"
	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/shell"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/internal/userfile"
)

// Relation is how a line of an instruction file bears on a rule or an error.
type Relation string

// The relations.
const (
	States   Relation = "states"
	Causes   Relation = "causes"
	Prevents Relation = "prevents"
	Related  Relation = "related"
)

// Instruction is a line of an instruction file.
type Instruction struct {
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Text     string   `json:"text"`
	Relation Relation `json:"relation"`
}

// describe returns the line as a review shows it, or "" if there is none.
func (i *Instruction) describe() string {
	if i == nil {
		return ""
	}
	bearing := map[Relation]string{
		States: "says so already, and was not followed", Causes: "may be the cause",
		Prevents: "would prevent it, if it were followed", Related: "is on the same subject",
	}[i.Relation]
	return fmt.Sprintf("%s:%d %s:\n  %s\n\n", i.File, i.Line, bearing, text.Shorten(text.Line(i.Text), 300))
}

// instructions are the lines of a checkout's instruction files.
type instructions []Instruction

// readInstructions leaves out a file that cannot be read, and the block that mem exported.
func readInstructions(root string) (all instructions) {
	for _, file := range host.UsualFiles {
		path := filepath.Join(root, file)
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		content, _ := userfile.Read(path)
		exported := false
		for i, line := range strings.Split(string(content), "\n") {
			line = strings.TrimSpace(line)
			if exported = line == marker.BlockBegin || exported && line != marker.BlockEnd; !exported && line != "" {
				all = append(all, Instruction{File: file, Line: i + 1, Text: line})
			}
		}
	}
	return all
}

func (all instructions) find(relation Relation, bears func(line string) bool) *Instruction {
	for _, line := range all {
		if bears(line.Text) {
			line.Relation = relation
			return &line
		}
	}
	return nil
}

// onRule returns the line that gives a rule already, or else one on its subject, which may say the opposite.
func (all instructions) onRule(rule string) *Instruction {
	if line := all.find(States, func(line string) bool { return brief.Says(line, rule) }); line != nil {
		return line
	}
	subject := subjectOf(rule)
	return all.find(Related, func(line string) bool {
		shared := subject.Shared(subjectOf(line))
		return shared >= 2 && 3*shared >= 2*len(subject)
	})
}

func subjectOf(sentence string) prose.Terms { return prose.Parse(prose.Unlabelled(sentence)).Terms() }

// onError returns the line that asks for the command that cannot work, or else
// one that warns of the error or gives its remedy, or else one that only has the command.
func (all instructions) onError(r recall.Recurring) *Instruction {
	remedies := lists.FlatMap(r.Remedy, shell.Parse)
	// The error is the command's own fault if that is missing, or has an argument that the error names.
	words := shell.Words(r.Cause)
	atFault := func(c shell.Command) bool {
		return c.IsAbsent(r.Cause) && slices.Contains(words, c.Program()) ||
			slices.ContainsFunc(c.Args[1:], func(arg string) bool {
				return slices.Contains(words, shell.Unquote(arg)) || strings.HasPrefix(arg, "--") && slices.Contains(words, arg[2:])
			})
	}
	failing := func(c shell.Command) bool { return slices.ContainsFunc(r.Culprits, startsWith(c)) }
	causing := func(c shell.Command) bool {
		return atFault(c) && slices.ContainsFunc(r.Culprits, func(met shell.Command) bool { return met.Task() == c.Task() })
	}
	mending := func(c shell.Command) bool {
		return !failing(c) && !c.LooksAround() && slices.ContainsFunc(remedies, startsWith(c))
	}

	if line := all.find(Causes, func(line string) bool { return slices.ContainsFunc(commandsIn(line, false), causing) }); line != nil {
		return line
	}
	if line := all.find(Prevents, func(line string) bool {
		return slices.ContainsFunc(commandsIn(line, false), mending) || slices.ContainsFunc(commandsIn(line, true), failing) || strings.Contains(line, r.Signature)
	}); line != nil {
		return line
	}
	return all.find(Related, func(line string) bool {
		return slices.ContainsFunc(commandsIn(line, false), func(c shell.Command) bool { return len(c.Args) > 1 && failing(c) })
	})
}

// startsWith returns the test for a command that is the given one, or that with more arguments.
func startsWith(start shell.Command) func(shell.Command) bool {
	return func(c shell.Command) bool {
		return slices.Equal(start.Args, c.Args[:min(len(c.Args), len(start.Args))]) &&
			!slices.ContainsFunc(start.Env, func(setting string) bool { return !slices.Contains(c.Env, setting) })
	}
}

// commandsIn returns the commands that a line bans, or those that it does not. One with no code span may be a command itself.
func commandsIn(line string, banned bool) (commands []shell.Command) {
	parts := strings.Split(line, "`")
	if len(parts) == 1 && !banned {
		return shell.Parse(strings.TrimPrefix(line, "$ "))
	}
	for i := 1; i < len(parts); i += 2 {
		if prose.Parse(parts[i-1]).Has(prose.Negation|prose.Contrast) == banned {
			commands = append(commands, shell.Parse(parts[i])...)
		}
	}
	return commands
}
