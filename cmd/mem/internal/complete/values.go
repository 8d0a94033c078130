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
	"github.com/mem-engine/mem/internal/lists"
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
		choices = lists.Map(l.queries(), func(q levels.Query) Choice { return about(q.Question.ID, q.Question.Text) })
	case "ENTRY":
		choices = lists.Map(l.memory(ctx).Entries, func(entry levels.EntryView) Choice { return about(entry.ID, entry.Text) })
	case "PIN":
		choices = lists.Map(l.memory(ctx).Pins, func(pin levels.Pin) Choice { return about(pin.ID, pin.Text) })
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
	return lists.Map(words, func(word string) Choice { return Choice{Word: word} })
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

func about(id, meaning string) Choice { return Choice{id, text.Shorten(meaning, aboutChars)} }

func (l *line) queries() []levels.Query {
	ws, err := l.workspace()
	if err != nil {
		return nil
	}
	return ws.Config.StandingQueries()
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
