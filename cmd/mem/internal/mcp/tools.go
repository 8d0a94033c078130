package mcp

import (
	"errors"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/cmd/mem/internal/backstory"
	"github.com/mem-engine/mem/cmd/mem/internal/render"
	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

// maxMatches is about as many as fit in a result.
const maxMatches = 40

func addTools(server *sdk.Server, request app.Request) {
	reading := func(name, description string) *sdk.Tool {
		return &sdk.Tool{Name: name, Description: description, Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true}}
	}
	add(server, request, reading("show", "The project's memory: the user's pins and rules, the commands that work, "+
		"decisions, pitfalls and open work, each line with an id and a date. Use it to get your bearings. "+
		"With `query` it gives one fuller memory instead."), show)
	add(server, request, reading("search", "Finds what was said, run or edited in earlier sessions, and entries of the memory. "+
		"Best for an identifier, a path, an error message or a few key words; exact matches come first. "+
		"Each match has a short quote and an id, which `why` opens in full."), search)
	add(server, request, reading("why", "The evidence behind an entry: the words that it came from, the conversation around them, "+
		"and what it replaced. Given the id of a search match, it prints that message whole. "+
		"Use it before relying on a line that surprises you. "+
		"Given a file's path or a commit, it gives the requests, decisions and pitfalls behind that."), why)
	add(server, request, reading("ask", "Answers a question about the project's history, such as why something was decided "+
		"or how an error was fixed, with dated evidence. It says so when there is none. "+
		"Ask one thing at a time, in the words that the project would use."), ask)
	add(server, request, reading("resume", "Where an earlier session left off, whichever agent it was with: the request, "+
		"what was done, and what is still open. Use it when the user asks you to carry on earlier work."), resume)
	add(server, request, &sdk.Tool{
		Name: "note",
		Description: "Remembers a lasting fact for later sessions, such as a decision with its reason, or the cause of a failure. " +
			"It is recorded as your word, not the user's, so it never becomes one of the user's rules. " +
			"The conversation is remembered anyway: do not note progress, or what the memory already says.",
		Annotations: &sdk.ToolAnnotations{IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: new(false)},
	}, note)
}

type showInput struct {
	Query string `json:"query,omitempty" jsonschema:"one of 1-rules, 2-commands, 3-decisions, 4-pitfalls, 5-open-work, 6-code-map, 7-timeline, or a query of the project's own"`
}

func show(c call, in showInput) (string, error) {
	view, err := c.ws.Show(c.ctx, in.Query)
	return render.Memory(c.ws.Project.Name, view), err
}

type searchInput struct {
	Query   string `json:"query" jsonschema:"plain text; nothing in it is syntax"`
	Limit   int    `json:"limit,omitempty" jsonschema:"how many matches: 10 by default, 40 at most"`
	Role    string `json:"role,omitempty" jsonschema:"only these, with commas between: user, assistant, plan, call, result, summary, note, document, commit"`
	Since   string `json:"since,omitempty" jsonschema:"the first day, as 2026-03-14, or an age such as 7d"`
	Until   string `json:"until,omitempty" jsonschema:"the last day"`
	Session string `json:"session,omitempty" jsonschema:"a session's id, or the start of it"`
}

func search(c call, in searchInput) (string, error) {
	rows, err := app.Filter{Roles: []string{in.Role}, Since: in.Since, Until: in.Until, Session: in.Session}.Parse()
	if err != nil {
		return "", err
	}
	if in.Limit < 0 {
		return "", errors.New("limit cannot be negative")
	}
	matches, err := c.ws.Search(c.ctx, in.Query, levels.SearchOptions{Limit: min(in.Limit, maxMatches), Filter: rows})
	return render.Matches(matches), err
}

type whyInput struct {
	ID string `json:"id" jsonschema:"an id that show, search or ask gave, a file's path, or a commit"`
}

func why(c call, in whyInput) (string, error) {
	return app.Get(c.ctx, c.ws, store.Existing, func(p *levels.Project) (string, error) {
		_, human, err := backstory.Why(c.ws, p, in.ID)
		return human, err
	})
}

type askInput struct {
	Question string `json:"question" jsonschema:"one question, in plain words"`
}

func ask(c call, in askInput) (string, error) {
	answer, err := c.ws.Ask(c.ctx, in.Question, levels.AskOptions{})
	return render.Answer(answer), err
}

type resumeInput struct {
	Session string `json:"session,omitempty" jsonschema:"a session's id, or the start of it; by default the latest on this branch"`
}

func resume(c call, in resumeInput) (string, error) {
	resumed, err := c.ws.Resume(c.ctx, in.Session)
	// The text is marked already, and every result is marked on its way out.
	return strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(resumed.Text), marker.Begin+"\n"), marker.End), err
}

type noteInput struct {
	Text string `json:"text" jsonschema:"one or two sentences that make sense alone"`
}

func note(c call, in noteInput) (string, error) {
	return app.Get(c.ctx, c.ws, store.Create, func(p *levels.Project) (string, error) {
		sha, err := p.Note(c.ctx, in.Text)
		return fmt.Sprintf("Noted as %s. Search and ask find it now, and the next update reads it.", sha.Short()), err
	})
}
