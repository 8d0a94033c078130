package viewer

import (
	"strconv"

	"github.com/mem-engine/mem/log"
)

const (
	// maxColumns bounds a picture: the turns of a longer run share columns.
	maxColumns = 48
	// labelledColumns is the most columns that have room for a figure each.
	labelledColumns = 10
)

// chart is the picture of a run: a column for each input.
type chart struct {
	Columns []column
	// Inputs counts the unread ones too, and PerColumn is how many a column stands for.
	Inputs, PerColumn int
	// Top is the size, in characters, at the top of the picture.
	Top, Budget int
	// ExitGate says that the run obeys its exit gate, and does not just record it.
	ExitGate bool
}

// column is one turn, or several in a row.
type column struct {
	First, Last int
	// Name is the query whose memory the turn read, if it read one.
	Name string
	// Turns is zero if the run ended before the column. Updates, Exits and SetAside count among them.
	Turns, Updates, Exits, SetAside int
	// Entries and Chars are the memory's size after the last of them.
	Entries, Chars int
	// Dropped counts the entries refused for lack of evidence.
	Dropped int
	// Height is Chars as a percentage of the chart's Top.
	Height int
}

// newChart draws a run. The names, if there are any, are those of its inputs.
func newChart(header *log.Run, turns []log.Turn, names []string) chart {
	c := chart{Inputs: max(len(header.Inputs), len(turns)), Budget: header.Budget, ExitGate: header.ExitGate}
	c.PerColumn = max((c.Inputs+maxColumns-1)/maxColumns, 1)
	peak := 0
	for from := 0; from < c.Inputs; from += c.PerColumn {
		to := min(from+c.PerColumn, c.Inputs)
		col := column{First: from + 1, Last: to}
		if c.PerColumn == 1 && from < len(names) {
			col.Name = names[from]
		}
		for _, turn := range turns[min(from, len(turns)):min(to, len(turns))] {
			col.add(turn)
		}
		c.Columns, peak = append(c.Columns, col), max(peak, col.Chars)
	}
	c.Top = scale(peak, c.Budget)
	for i := range c.Columns {
		// Rounded up, so that only an empty memory has no bar.
		c.Columns[i].Height = (100*c.Columns[i].Chars + c.Top - 1) / c.Top
	}
	return c
}

func (col *column) add(turn log.Turn) {
	col.Turns++
	col.Entries, col.Chars = turn.Entries, turn.Chars
	col.Dropped += turn.Dropped
	if turn.Update {
		col.Updates++
	}
	if turn.Exit {
		col.Exits++
	}
	if turn.SetAside {
		col.SetAside++
	}
}

// scale returns the least of the budget, its half and its quarter that holds the peak.
func scale(peak, budget int) int {
	for _, top := range []int{budget / 4, budget / 2, budget} {
		if top >= peak && top > 0 {
			return top
		}
	}
	return max(peak, 1)
}

// Labelled reports whether each column has room for its size and its name.
func (c chart) Labelled() bool { return len(c.Columns) <= labelledColumns }

// Final returns the last column that the run reached.
func (c chart) Final() (last column) {
	for _, col := range c.Columns {
		if col.Turns > 0 {
			last = col
		}
	}
	return last
}

// Range returns the numbers of the column's turns.
func (col column) Range() string {
	if col.First == col.Last {
		return strconv.Itoa(col.First)
	}
	return strconv.Itoa(col.First) + "–" + strconv.Itoa(col.Last)
}
