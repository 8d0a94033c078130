package viewer

import (
	"slices"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/memory"
	"github.com/mem-engine/mem/store"
)

const (
	// sideRows is how many rows are shown on each side of the evidence.
	sideRows = 2
	// promptReach is how many rows back the request that led to it is looked for.
	promptReach = 100
)

// passage is a stretch of conversation around one row of evidence.
type passage struct {
	store.RowInfo
	Rows []row
}

type row struct {
	store.RowInfo
	Tool    string
	Cited   bool
	Excerpt excerpt
	// Skipped counts the rows between this one and the next that is shown.
	Skipped int
}

// passages returns, in the order given, those rows of a statement's evidence that are still stored.
func (g *gatherer) passages(statement string, evidence []memory.SHA) ([]passage, error) {
	infos, err := g.project.Store.RowsBySHA(evidence)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(infos, func(a, b store.RowInfo) int { return slices.Index(evidence, a.SHA) - slices.Index(evidence, b.SHA) })
	return lists.Try(infos, func(info store.RowInfo) (passage, error) { return g.passage(statement, info) })
}

func (g *gatherer) passage(statement string, cited store.RowInfo) (passage, error) {
	reach := promptReach
	if cited.Role == memory.RoleUser {
		reach = sideRows
	}
	near, err := g.project.Store.Standing(g.project.Store.RowsBetween(cited.N-reach-1, cited.N+sideRows))
	if err != nil {
		return passage{}, err
	}
	if !slices.ContainsFunc(near, func(r store.RowInfo) bool { return r.N == cited.N }) {
		near = []store.RowInfo{cited} // it is disowned itself
	}
	rows := choose(near, cited)
	read, err := g.project.Store.ReadRows(lists.Map(rows, func(r row) store.RowInfo { return r.RowInfo }))
	if err != nil {
		return passage{}, err
	}
	for i, r := range read {
		rows[i].Tool, rows[i].Excerpt = r.Tool, opening(r.Text, contextChars)
		if rows[i].Cited {
			rows[i].Excerpt = citedExcerpt(r.Text, statement)
		}
	}
	return passage{cited, rows}, nil
}

// choose returns the cited row among those next to it in its conversation, after
// the user's last words before it.
func choose(near []store.RowInfo, cited store.RowInfo) []row {
	near = slices.DeleteFunc(near, func(r store.RowInfo) bool {
		return r.Session != cited.Session || r.Source != cited.Source || r.Subagent != cited.Subagent
	})
	at := slices.IndexFunc(near, func(r store.RowInfo) bool { return r.N == cited.N })
	first, prompt := max(at-sideRows, 0), at
	for prompt >= 0 && near[prompt].Role != memory.RoleUser {
		prompt--
	}
	var rows []row
	if prompt >= 0 && prompt < first {
		rows = append(rows, row{RowInfo: near[prompt], Skipped: first - prompt - 1})
	}
	for _, info := range near[first:] {
		rows = append(rows, row{RowInfo: info, Cited: info.N == cited.N})
	}
	return rows
}
