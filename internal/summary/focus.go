package summary

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/prose"
	"github.com/mem-engine/mem/internal/search"
	"github.com/mem-engine/mem/memory"
)

// focus weighs the names in a session by how much the agent is working with
// them: the more often and the more lately it used one, the likelier it is to
// need it next. A name that the summary already shows weighs nothing.
type focus struct{ weight map[string]float64 }

const (
	// halfLife is the number of rows over which a mention loses half its weight,
	// and lingering is the share of that weight which fades only slowly.
	halfLife  = 20
	lingering = 0.15
	// reach is how many rows back mentions are looked for.
	reach = 600
)

func newFocus(rows []memory.Row) *focus {
	f := &focus{weight: map[string]float64{}}
	seenIn := map[string]int{}
	for i := max(0, len(rows)-reach); i < len(rows); i++ {
		weight := recency(len(rows) - 1 - i)
		if !chosen(&rows[i]) {
			weight /= 3
		}
		for name := range namesIn(rows[i].Text) {
			if seenIn[name] != i+1 {
				seenIn[name] = i + 1
				f.weight[name] += weight
			}
		}
	}
	for name, weight := range f.weight {
		f.weight[name] = math.Sqrt(weight) // the tenth mention says less than the second
	}
	return f
}

// chosen reports whether the user or the agent chose a row's words, and not a
// tool or the form of its arguments.
func chosen(row *memory.Row) bool {
	return row.Role != memory.RoleResult && (row.Role != memory.RoleCall || row.Action != "")
}

// recency is the weight of a row that has the given number of rows after it.
func recency(age int) float64 {
	return (1-lingering)*math.Exp2(-float64(age)/halfLife) + lingering*math.Exp2(-float64(age)/(8*halfLife))
}

func (f *focus) clone() *focus { return &focus{maps.Clone(f.weight)} }

// cover notes that the summary shows a text.
func (f *focus) cover(text string) {
	for name := range namesIn(text) {
		delete(f.weight, name)
	}
}

// candidate is a line that could be quoted.
type candidate struct {
	row   *memory.Row
	text  string
	names []string
	// Its worth is base plus the weight of its names, times factor.
	base, factor float64
	// group is what the line would be shown under, which costs characters once.
	group  string
	chosen bool
}

func (f *focus) candidate(row *memory.Row, text string, factor float64) *candidate {
	return &candidate{row: row, text: text, factor: factor, names: slices.Compact(slices.Sorted(namesIn(text)))}
}

// choose returns the candidates, in their own order, that show the most weight
// in the given number of characters. It takes the best value for length first.
func (f *focus) choose(candidates []*candidate, room int) []*candidate {
	const lineCost, groupCost = len(replyIndent) + 1, len(bullet) + 1
	open := map[string]bool{"": true}
	for {
		var best *candidate
		var bestValue float64
		var bestCost int
		for _, c := range candidates {
			cost := len(c.text) + lineCost
			if !open[c.group] {
				cost += len(c.group) + groupCost
			}
			if c.chosen || cost > room {
				continue
			}
			worth := c.base
			for _, name := range c.names {
				worth += f.weight[name]
			}
			// The padding keeps scraps from beating whole lines.
			if value := worth * c.factor / float64(cost+20); value > bestValue {
				best, bestValue, bestCost = c, value, cost
			}
		}
		if best == nil {
			return slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool { return !c.chosen })
		}
		best.chosen, open[best.group], room = true, true, room-bestCost
		f.cover(best.text)
	}
}

// names returns an entry of the weightiest names that the agent itself used and
// the summary does not show, for it to search by.
func (f *focus) names(rows []memory.Row, room int) memory.Entry {
	source := map[string]*memory.Row{}
	for i := max(0, len(rows)-reach); i < len(rows); i++ {
		if !chosen(&rows[i]) {
			continue
		}
		for name := range namesIn(rows[i].Text) {
			if f.weight[name] > 0 && !looksRandom(name) {
				source[name] = &rows[i]
			}
		}
	}
	value := func(name string) float64 { return f.weight[name] / float64(len(name)+10) }
	entry := memory.Entry{Topic: topicNames}
	var list []string
	for _, name := range slices.SortedFunc(maps.Keys(source), func(a, b string) int {
		return cmp.Or(cmp.Compare(value(b), value(a)), cmp.Compare(a, b))
	}) {
		if room -= len(name) + len(", "); room < 0 {
			break
		}
		list = append(list, name)
		cite(&entry, source[name])
	}
	entry.Text = strings.Join(list, ", ")
	return entry
}

// looksRandom reports whether a name changes between digits, capitals and small
// letters as often as a generated id does.
func looksRandom(name string) bool {
	class := func(c byte) byte { return c & 0x60 }
	changes := 0
	for i := 1; i < len(name); i++ {
		if class(name[i]) != class(name[i-1]) {
			changes++
		}
	}
	return strings.ContainsAny(name, "0123456789") && 2*changes > len(name)
}

// namesIn yields the identifiers in s, and the names of files without their folders.
func namesIn(s string) iter.Seq[string] {
	const shortest, longest = 5, 60
	return func(yield func(string) bool) {
		for _, compound := range search.Compounds(s) {
			name := path.Base(compound)
			if len(name) >= shortest && len(name) <= longest && prose.IsName(name) && !yield(name) {
				return
			}
		}
	}
}
