package memory

import "slices"

// The ids of the default standing queries.
const (
	QueryRules     = "1-rules"
	QueryCommands  = "2-commands"
	QueryDecisions = "3-decisions"
	QueryPitfalls  = "4-pitfalls"
	QueryOpenWork  = "5-open-work"
	QueryCodeMap   = "6-code-map"
	QueryTimeline  = "7-timeline"
)

// Question is what a run sets out to answer.
type Question struct {
	// ID is the query id. It is empty at level 2.
	ID   string `json:"id,omitempty"`
	Text string `json:"text"`
	// Reads limits the rows that bear on the question. Empty means all.
	Reads []Kind `json:"reads,omitempty"`
	// Needs lists the queries without which a synthesis is not complete.
	Needs []string `json:"needs,omitempty"`
}

// Wants reports whether the row is of a kind that the question reads.
func (q Question) Wants(row *Row) bool {
	return len(q.Reads) == 0 || slices.ContainsFunc(q.Reads, row.Is)
}
