package compact

import (
	"cmp"
	"context"
	_ "embed" // for the prompts
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/summary"
	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/loop/chat"
	"github.com/mem-engine/mem/memory"
)

// epochQuery is the query id of every epoch memory.
const epochQuery = "_epoch"

//go:embed prompts/epoch.md
var epochPrompt string

// summarise makes one level 1 memory of each chunk of the epoch.
func (c *compaction) summarise(ctx context.Context, epoch memory.Range, room int) ([]memory.Memory, error) {
	prompt := cmp.Or(strings.TrimRightFunc(c.opts.Prompt, unicode.IsSpace), strings.TrimSpace(epochPrompt))
	// The room itself changes with the list of files, which would make a cached request a new one.
	prompt = sized(prompt, c.opts.SummaryChars*5/6)
	spec := loop.Spec{
		Level:    memory.L1,
		Question: memory.Question{ID: epochQuery, Text: prompt},
		Budget:   c.opts.SummaryChars,
		Parents:  loop.Consumed,
	}
	turns := c.turns[epoch.Start:epoch.End]

	if c.opts.Model == nil {
		// Code has no window to fit, and selects better from the whole.
		var client summary.Client
		if c.state.Block == nil {
			client.Opening = rowsIn(c.turns[:epoch.Start])
		}
		spec.Budget = max(room, 1)
		run, err := c.execute(ctx, spec, client, loop.Input{Rows: rowsIn(turns)})
		if err != nil {
			return nil, err
		}
		return run.memories(), c.record(ctx, run)
	}

	var memories []memory.Memory
	chunks := c.chunks(ctx, turns, prompt)
	for i, chunk := range chunks {
		request := c.request(chunk)
		client := &summariser{session: c.session, model: c.opts.Model, request: request, key: requestHash(request, spec.Budget)}
		cached, err := c.cached(ctx, client.key)
		if err != nil {
			return nil, err
		}
		client.cached = cached.Entries
		run, err := c.execute(ctx, spec, client, loop.Input{Rows: chunk.rows})
		if err != nil {
			return nil, &SummaryError{fmt.Errorf("summarise chunk %d of %d: %w", i+1, len(chunks), err)}
		}
		memories = append(memories, run.memories()...)
		if run.Request = client.key; run.Request != "" {
			c.cache[run.Request] = run.final()
		}
		if run.final().SHA != cached.SHA {
			if err := c.record(ctx, run); err != nil {
				return nil, err
			}
		}
	}
	return memories, nil
}

// summariser is the client of one chunk's run.
type summariser struct {
	*session
	model   chat.Model
	request chat.Request
	// key is the request's hash. Step clears it if its reply is not to be reused.
	key    memory.SHA
	cached []memory.Entry
}

func (s *summariser) Step(ctx context.Context, req loop.Request) (loop.Reply, error) {
	if len(s.cached) > 0 {
		return loop.Reply{Update: true, Entries: s.cached}, nil
	}
	response, err := s.model.Complete(ctx, s.request)
	reply := loop.Reply{Update: true, Entries: s.entriesOf(response.Text, req.Budget), Usage: response.Usage}
	switch {
	case errors.Is(err, chat.ErrContextFull):
		s.key, reply.Entries = "", s.entriesOf(standIn(req), req.Budget)
		return reply, nil
	case err == nil && len(reply.Entries) == 0:
		err = errNoAnswer
	}
	return reply, err
}

var errNoAnswer = errors.New("the model answered nothing")

// standIn returns the user's own messages in a chunk that is too long for the model.
func standIn(req loop.Request) string {
	const label = "The user's own messages, from a part too long to summarise:\n\n"
	said := lists.Choose(req.Input.Rows, func(row memory.Row) (string, bool) { return row.Text, row.Role == memory.RoleUser })
	text := strings.Join(said, "\n\n")
	switch {
	case text == "":
		return summary.Text(summary.Fit(summary.Read(req.Input.Rows, req.Budget), req.Budget))
	case len(label)+utf8.RuneCountInString(text) <= req.Budget:
		return label + text
	}
	return text
}
