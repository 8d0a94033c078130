// Package shell reads the command lines that agents run. It runs nothing, and
// knows only as much of the shell's grammar as it takes to name the commands.
package shell

import (
	"path"
	"slices"
	"strings"
)

// Command is one simple command, without its redirections and wrappers.
type Command struct {
	// Env holds the assignments before the program, and Args the program and its
	// arguments, each as it was written.
	Env, Args []string
	// Dir is the argument of the last cd before it on the line.
	Dir string
	// Input is the here-document that it reads.
	Input string
	// Masked marks a command whose failure would not fail the line.
	Masked bool
}

// String returns the command as it could be typed again.
func (c Command) String() string { return strings.Join(slices.Concat(c.Env, c.Args), " ") }

// Program returns the name of the program, without its folder.
func (c Command) Program() string { return path.Base(Unquote(c.Args[0])) }

// Parse returns the commands of a line. Of a pipeline it returns only the first,
// since the others filter its output.
func Parse(line string) []Command {
	var (
		out     []Command
		current []string
		dir     string
		piped   bool
		reader  = -1 // the index in out of the command that reads a here-document
		chain   int  // the index in out at which the present && chain starts
	)
	flush := func() {
		command, ok := build(current)
		switch {
		case !ok || piped:
		case (command.Args[0] == "cd" || command.Args[0] == "Set-Location") && len(command.Args) > 1:
			dir = Unquote(command.Args[1])
		case isInlineShell(command.Args):
			out = append(out, Parse(Unquote(command.Args[2]))...)
		default:
			for i := range chain {
				out[i].Masked = true
			}
			command.Dir = dir
			out = append(out, command)
		}
		current = nil
	}
	for _, t := range scan(line) {
		switch t.kind {
		case word:
			if strings.HasPrefix(t.text, "<<") {
				reader = len(out)
			}
			current = append(current, t.text)
		case document:
			if flush(); reader >= 0 && reader < len(out) {
				out[reader].Input = t.text
			}
		case operator:
			flush()
			if piped = t.text == "|"; piped && len(out) > 0 {
				out[len(out)-1].Masked = true
			} else if t.text != "&&" {
				chain = len(out)
			}
		}
	}
	flush()
	return out
}

func isInlineShell(args []string) bool {
	name := path.Base(args[0])
	return len(args) == 3 && (name == "bash" || name == "sh" || name == "zsh") && (args[1] == "-c" || args[1] == "-lc")
}

// build makes a command of its words, and reports false if no program is left.
func build(words []string) (Command, bool) {
	var c Command
	for i := 0; i < len(words); i++ {
		w := words[i]
		redirection := strings.TrimLeft(w, "012&")
		switch {
		case strings.HasPrefix(redirection, ">") || strings.HasPrefix(redirection, "<"):
			if strings.Trim(redirection, "<>-") == "" {
				i++ // its target is the next word
			}
		case len(c.Args) > 0:
			c.Args = append(c.Args, w)
		case isAssignment(w):
			c.Env = append(c.Env, w)
		case w == "timeout" || w == "gtimeout":
			i++ // and its duration
		case !isWrapper(w):
			c.Args = append(c.Args, w)
		}
	}
	return c, len(c.Args) > 0
}

func isAssignment(word string) bool {
	name, _, found := strings.Cut(word, "=")
	return found && name != "" && !strings.ContainsAny(name, `-/"'$.`)
}

// Unquote returns the text that a word stands for. It expands nothing.
func Unquote(word string) string {
	if len(word) < 2 || word[0] != word[len(word)-1] {
		return word
	}
	switch inner := word[1 : len(word)-1]; word[0] {
	case '\'':
		return strings.ReplaceAll(inner, `'\''`, "'")
	case '"':
		if strings.Contains(inner, `\`) {
			return strings.NewReplacer(`\"`, `"`, `\\`, `\`, "\\`", "`", `\$`, "$").Replace(inner)
		}
		return inner
	}
	return word
}

// CommitMessage returns the message of a git commit command, or "".
func (c Command) CommitMessage() string {
	if c.Program() != "git" || !slices.Contains(c.Args[:min(len(c.Args), 6)], "commit") {
		return ""
	}
	var parts []string
	for i, arg := range c.Args {
		if message, ok := strings.CutPrefix(arg, "--message="); ok {
			parts = append(parts, Unquote(message))
		} else if (arg == "-m" || arg == "-am" || arg == "--message") && i+1 < len(c.Args) {
			message := Unquote(c.Args[i+1])
			if at := strings.Index(message, "<<"); at >= 0 && strings.HasPrefix(message, "$(") {
				message, _ = hereDocument(message[at:])
			}
			parts = append(parts, message)
		}
	}
	if len(parts) == 0 {
		return strings.TrimSpace(c.Input)
	}
	return strings.TrimSpace(strings.Join(parts, "\n\n"))
}

// Removed returns the files that the command deletes or moves away.
func (c Command) Removed() []string {
	args := c.Args
	if args[0] == "git" && len(args) > 1 {
		args = args[1:]
	}
	if args[0] != "rm" && args[0] != "mv" || slices.Contains(args, "--cached") {
		return nil
	}
	var files []string
	for _, arg := range args[1:] {
		if !strings.HasPrefix(arg, "-") {
			files = append(files, Unquote(arg))
		}
	}
	if args[0] == "mv" && len(files) > 0 {
		return files[:len(files)-1]
	}
	return files
}
