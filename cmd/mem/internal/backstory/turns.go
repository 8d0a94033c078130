package backstory

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/errs"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

const (
	// Of many turns, the first say why a file exists and the last why it is as it is.
	firstTurns, lastTurns = 2, 6
	quoteChars            = 240
	// mostQuotes is for each turn's decisions and pitfalls together.
	mostQuotes  = 3
	mostEntries = 5
	// alike is the likeness above which two sentences say one thing.
	alike = 0.5
	// leastWorth is the chance that a sentence must have of lasting, and of being of its class.
	leastWorth = 0.2
)

// turn is a request, and all that followed up to the next.
type turn struct {
	rows  []store.RowInfo
	files []string
}

// thread returns a session's rows in order of time, its subagents' among them.
func (h history) thread(session string) ([]store.RowInfo, error) {
	infos, err := h.Store.Standing(h.Store.RowsOfSession(session))
	slices.SortStableFunc(infos, func(a, b store.RowInfo) int { return a.Time.Compare(b.Time) })
	return infos, err
}

// turnsWith returns the turns of a session that have any of the edits. A reply
// such as "yes" starts none: the request is what it agrees to.
func (h history) turnsWith(session string, edits []edit) ([]turn, error) {
	infos, err := h.thread(session)
	if err != nil {
		return nil, err
	}
	turns := []turn{{}}
	for _, info := range infos {
		if isRequest(info) {
			rows, err := h.Store.ReadRows([]store.RowInfo{info})
			if err != nil {
				return nil, err
			} else if rows[0].Via != memory.ViaAnswer && prose.ReplyOf(rows[0].Text) == prose.Says {
				turns = append(turns, turn{})
			}
		}
		t := &turns[len(turns)-1]
		t.rows = append(t.rows, info)
		for _, e := range edits {
			if e.N == info.N && !slices.Contains(t.files, e.file) {
				t.files = append(t.files, e.file)
			}
		}
	}
	return slices.DeleteFunc(turns, func(t turn) bool { return t.files == nil }), nil
}

func isRequest(row store.RowInfo) bool {
	return !row.Subagent && (row.Role == memory.RoleUser || row.Role == memory.RolePlan)
}

// tell fills a story in from its edits.
func (h history) tell(story Story, edits []edit) (Story, error) {
	bySession := map[string][]edit{}
	for _, e := range edits {
		bySession[e.Session] = append(bySession[e.Session], e)
	}
	found, err := lists.Try(slices.Sorted(maps.Keys(bySession)), func(id string) ([]turn, error) { return h.turnsWith(id, bySession[id]) })
	if err != nil {
		return story, err
	}
	turns := slices.Concat(found...)
	slices.SortStableFunc(turns, func(a, b turn) int { return a.rows[0].Time.Compare(b.rows[0].Time) })
	story.Edits, story.Sessions, story.Omitted = len(edits), len(bySession), max(len(turns)-firstTurns-lastTurns, 0)
	if story.Omitted > 0 {
		turns = slices.Delete(turns, firstTurns, firstTurns+story.Omitted)
	}

	if story.Requests, err = lists.Try(turns, h.describe); err != nil {
		return story, err
	}
	story.Entries, err = h.entriesOf(story, turns)
	return story, err
}

// describe quotes a turn's request, and the decisions and pitfalls that are likeliest to last.
func (h history) describe(t turn) (Request, error) {
	first := t.rows[0]
	request := Request{Session: first.Session, Time: first.Time, Files: t.files, Decisions: []Quote{}, Pitfalls: []Quote{}}
	rows, err := h.Store.ReadRows(slices.DeleteFunc(slices.Clone(t.rows), func(r store.RowInfo) bool {
		return !isRequest(r) && (r.Role != memory.RoleAssistant || r.Subagent)
	}))
	if err != nil {
		return request, err
	}
	if isRequest(first) {
		request.Quote = Quote{first.SHA.Short(), gist(&rows[0])}
	}

	type candidate struct {
		Quote
		class prose.Class
		worth float32
		terms prose.Terms
	}
	var candidates []candidate
	for i := range rows {
		if i == 0 && first.Role == memory.RoleUser {
			continue // It is quoted already.
		}
		message := prose.Read(&rows[i])
		for _, passage := range message.Passages {
			class := passage.Class(message.Voice)
			worth := passage.Score.Chance(prose.Lasts) * passage.Score.Chance(prose.Head(class))
			// "`cart.go`: added a field" only lists a change.
			listsChange := passage.Paragraph.Item && len(passage.Words) > 0 && passage.Words[0].Kind == prose.Name
			if sentence, ok := passage.Quote(); ok && worth >= leastWorth && class != prose.OpenWork && !listsChange {
				candidates = append(candidates, candidate{Quote{rows[i].SHA.Short(), text.Line(sentence.Text)}, class, worth, sentence.Terms()})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.worth, a.worth) })
	for i, c := range candidates {
		switch {
		case len(request.Decisions)+len(request.Pitfalls) == mostQuotes:
		case slices.ContainsFunc(candidates[:i], func(better candidate) bool { return better.terms.Likeness(c.terms) > alike }):
		case c.class == prose.Pitfall:
			request.Pitfalls = append(request.Pitfalls, c.Quote)
		default:
			request.Decisions = append(request.Decisions, c.Quote)
		}
	}
	return request, nil
}

// gist returns the start of a request. Of a plan that is its title and its first words.
func gist(row *memory.Row) string {
	start := text.Cut(row.Text, 4*quoteChars)
	if row.Role == memory.RolePlan {
		start = strings.Join(lists.Map(prose.Paragraphs(start), func(p prose.Paragraph) string { return strings.TrimRight(p.Text, ".:") }), ". ")
	}
	return text.Shorten(text.Line(start), quoteChars)
}

// entriesOf returns the entries of today's memories that name a file, or that rest on a commit's turns.
func (h history) entriesOf(story Story, turns []turn) ([]levels.EntryView, error) {
	entries := []levels.EntryView{}
	rows := lists.FlatMap(turns, func(t turn) []store.RowInfo { return t.rows })
	inTurns := lists.Set(lists.Map(rows, func(row store.RowInfo) memory.SHA { return row.SHA }))
	for _, query := range h.Queries {
		if id := query.Question.ID; id == memory.QueryCodeMap || id == memory.QueryTimeline || id == memory.QueryCommands {
			continue
		}
		view, err := h.Show(query.Question.ID)
		if errs.Except(err, levels.ErrNoMemory) != nil {
			return nil, err
		}
		for _, entry := range view.Entries {
			cites := slices.ContainsFunc(entry.Evidence, func(e levels.Evidence) bool { return inTurns[e.SHA] })
			if story.Kind == "file" && strings.Contains(entry.Text, path.Base(story.Subject)) || story.Kind == "commit" && cites {
				entries = append(entries, entry)
			}
		}
	}
	return entries[:min(len(entries), mostEntries)], nil
}
