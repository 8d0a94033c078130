package viewer

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

func TestChartHasAColumnForEachInput(t *testing.T) {
	header := &log.Run{Inputs: make([]memory.SHA, 4), Budget: 4000, ExitGate: true}
	c := newChart(header, []log.Turn{{}, {Update: true, Entries: 1, Chars: 1}, {Update: true, Exit: true, Entries: 9, Chars: 1500}},
		[]string{"a", "b", "c", "d"})

	assert.Equal(t, 2000, c.Top)
	assert.Equal(t, []column{
		{First: 1, Last: 1, Name: "a", Turns: 1},
		{First: 2, Last: 2, Name: "b", Turns: 1, Updates: 1, Entries: 1, Chars: 1, Height: 1},
		{First: 3, Last: 3, Name: "c", Turns: 1, Updates: 1, Exits: 1, Entries: 9, Chars: 1500, Height: 75},
		{First: 4, Last: 4, Name: "d"},
	}, c.Columns)
	assert.Equal(t, "c", c.Final().Name)
}

func TestLongRunSharesColumnsAndLosesNoTurn(t *testing.T) {
	for _, n := range []int{0, 1, maxColumns, maxColumns + 1, 5003} {
		turns := make([]log.Turn, n)
		for i := range turns {
			turns[i] = log.Turn{Update: i%2 == 1, Chars: i + 1}
		}
		c := newChart(&log.Run{}, turns, nil)

		var sum column
		for _, col := range c.Columns {
			sum.Turns, sum.Updates = sum.Turns+col.Turns, sum.Updates+col.Updates
			assert.Equal(t, col.Last, col.Chars, "a column has the size after its last turn")
			assert.LessOrEqual(t, col.Height, 100)
		}
		assert.LessOrEqual(t, len(c.Columns), maxColumns)
		assert.Equal(t, column{Turns: n, Updates: n / 2}, sum)
	}
}
