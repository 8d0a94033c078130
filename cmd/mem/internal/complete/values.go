package complete

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/cmd/mem/internal/config"
	"github.com/mem-engine/mem/cmd/mem/internal/hook"
	"github.com/mem-engine/mem/cmd/mem/internal/install"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/store"
)

const (
	// storeWait is how long a key press may wait for a busy store.
	storeWait = 200 * time.Millisecond
	// aboutChars is how much of an entry or a question is shown beside its id.
	aboutChars = 70
)

// flagValues goes by the flag's usage, which names its value between backticks
// and may go on to list the choices: "print as `FORMAT`: text or html".
func (l *line) flagValues(ctx context.Context, flag cli.DocGenerationFlag) Reply {
	if name := flag.Names()[0]; name == "project" || name == "query" {
		return l.valuesOf(ctx, strings.ToUpper(name))
	}
	_, rest, _ := strings.Cut(flag.GetUsage(), "`")
	placeholder, rest, _ := strings.Cut(rest, "`")
	if list, ok := strings.CutPrefix(rest, ": "); ok {
		return Reply{Choices: listed(list)}
	}
	return l.valuesOf(ctx, placeholder)
}

// argumentValues goes by the last name in the command's usage, such as "[TEXT | ENTRY]".
func (l *line) argumentValues(ctx context.Context) Reply {
	usage := strings.TrimRight(l.command.ArgsUsage, "].")
	return l.valuesOf(ctx, usage[strings.LastIndexAny(usage, "[ ")+1:])
}

// valuesOf returns what a name in the help stands for.
func (l *line) valuesOf(ctx context.Context, placeholder string) Reply {
	var choices []Choice
	switch placeholder {
	case "FILE", "PATH", "DIR":
		return Reply{Files: true}
	case "SHELL":
		choices = listed(Shells)
	case "HOST":
		choices = listed(install.Choices())
	case "EVENT":
		choices = plain(hook.Events...)
	case "PRESET":
		choices = plain(config.PresetNames()...)
	case "PROJECT":
		choices = projects()
	case "QUERY":
		choices = l.queries()
	case "ENTRY":
		for _, entry := range l.memory(ctx).Entries {
			choices = append(choices, Choice{entry.ID, text.Shorten(entry.Text, aboutChars)})
		}
	case "PIN":
		for _, pin := range l.memory(ctx).Pins {
			choices = append(choices, Choice{pin.ID, text.Shorten(pin.Text, aboutChars)})
		}
	}
	return Reply{Choices: choices}
}

// listed returns the words of a list such as "a, b or c", and none of any other prose.
func listed(list string) []Choice {
	words := strings.Split(strings.Replace(list, " or ", ", ", 1), ", ")
	if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(word, " ") }) {
		return nil
	}
	return plain(words...)
}

func plain(words ...string) []Choice {
	choices := make([]Choice, len(words))
	for i, word := range words {
		choices[i].Word = word
	}
	return choices
}

func projects() []Choice {
	home, err := config.Home()
	if err != nil {
		return nil
	}
	names, _ := store.Projects(home)
	// A stray folder is no project, and a shell might act on its name.
	return plain(slices.DeleteFunc(names, func(name string) bool { return log.CheckName(name) != nil })...)
}

func (l *line) workspace() (*app.Workspace, error) {
	return app.Find(app.Request{Project: l.values["project"], Config: l.values["config"], Wait: storeWait})
}

func (l *line) queries() (choices []Choice) {
	ws, err := l.workspace()
	if err != nil {
		return nil
	}
	for _, query := range ws.Config.StandingQueries() {
		choices = append(choices, Choice{query.Question.ID, text.Shorten(query.Question.Text, aboutChars)})
	}
	return choices
}

// memory returns the project's memory, or an empty one if it cannot be read at once.
func (l *line) memory(ctx context.Context) levels.View {
	ws, err := l.workspace()
	if err != nil {
		return levels.View{}
	}
	view, _ := app.Get(ctx, ws, store.Peek, func(p *levels.Project) (levels.View, error) { return p.Show("") })
	return view
}
