package extractive

import (
	"strings"

	"github.com/mem-engine/mem/internal/ledger"
	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/memory"
)

const (
	// longestOffer is how many bytes of the end of a message are kept, to look a reply up in.
	longestOffer = 2500
	// leastPick is what a pick is worth at the least, which keeps it to be found.
	leastPick = 0.1
)

// picks quotes a reply of "yes" or "option 2" as what it stands for.
type picks struct {
	Offers threads[offer] `json:",omitempty"`
}

// offer is an agent's closing message, until the user has replied.
type offer struct {
	Row  memory.SHA `json:",omitempty"`
	Text string     `json:",omitempty"`
}

func (p *picks) read(row *memory.Row, decisions *ledger.Ledger) {
	switch {
	case row.Subagent:
	case row.Closing && prose.MayOffer(row.Text):
		*p.Offers.of(row) = offer{cloneSHA(row.SHA), strings.ToValidUTF8(strings.Clone(row.Text[max(0, len(row.Text)-longestOffer):]), "")}
	case row.Role == memory.RoleUser:
		offered := *p.Offers.of(row)
		*p.Offers.of(row) = offer{}
		if offered.Text == "" {
			return
		}
		if picked := prose.Picked(offered.Text, row.Text); picked != "" {
			// It is judged as if the user had said it.
			s, said := ledger.NewStatement(picked, row), prose.Read(&memory.Row{Role: memory.RoleUser, Text: strings.TrimPrefix(picked, prose.Agreed)}).Passages
			if s.Class, s.Weight, s.Context = prose.Decision, leastPick, offered.Row; len(said) > 0 {
				s.Weight = max(leastPick, decisions.Unaided(said[0].Score.Chance(prose.Wanted)))
			}
			decisions.Put(s)
		}
	}
}
