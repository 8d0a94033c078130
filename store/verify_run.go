package store

import (
	"slices"

	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

// runChecker follows the records of one run, and checks that they tell one story.
type runChecker struct {
	*verifier
	header *log.Run
	// lost is set by a damaged line, past which the story cannot be followed.
	lost  bool
	ended bool

	turns int
	// exited says that the exit gate is on and has fired.
	exited bool
	// current is the memory so far, and fresh the node that the next turn is to name.
	current memory.SHA
	fresh   *memory.Memory
	// consumed are the parents of the last node.
	consumed []memory.SHA
}

func (c *runChecker) check(record log.Record, at position, whole bool) {
	c.ended = c.ended || record.End != nil
	switch {
	case !whole || c.lost:
		c.lost = true
	case record.Run != nil:
		c.header, c.current = record.Run, record.Run.Start
		c.reads = append(c.reads, readUpTo{record.Run.Rows.To, at})
	case record.Memory != nil:
		c.checkNode(record.Memory, at)
	case record.Turn != nil:
		c.checkTurn(record.Turn, at)
	case record.End != nil:
		c.checkEnd(record.End, at)
	}
}

func (c *runChecker) checkNode(m *memory.Memory, at position) {
	if m.Level != c.header.Level || m.Question.ID != c.header.QueryID {
		c.fault(levelConsistency, at, "the node is of level %d and query %q, but its run is of level %d and query %q",
			m.Level, m.Question.ID, c.header.Level, c.header.QueryID)
	}
	if m.Prev != c.current {
		c.fault(inputOrder, at, "the node replaces %q, but the run's memory was %q", m.Prev.Short(), c.current.Short())
	}
	c.current, c.fresh = m.SHA, m
}

func (c *runChecker) checkTurn(turn *log.Turn, at position) {
	c.turns++
	switch inputs := c.header.Inputs; {
	case turn.Number != c.turns:
		c.fault(inputOrder, at, "turn %d stands where turn %d should", turn.Number, c.turns)
	case c.turns > len(inputs):
		c.fault(inputOrder, at, "turn %d is past the %d declared inputs", c.turns, len(inputs))
	case turn.Input != inputs[c.turns-1]:
		c.fault(inputOrder, at, "turn %d consumed %s, not the declared %s", c.turns, turn.Input.Short(), inputs[c.turns-1].Short())
	case turn.Memory != c.current:
		c.fault(inputOrder, at, "turn %d names memory %q, but the run's is %q", c.turns, turn.Memory.Short(), c.current.Short())
	case c.header.Consumed && !c.parentsGrewBy(turn.Input):
		c.fault(inputOrder, at, "after turn %d the parents are not the inputs consumed so far", c.turns)
	}
	if c.exited {
		c.fault(runEndings, at, "turn %d follows the exit gate", c.turns)
	}
	c.exited, c.fresh = c.header.ExitGate && turn.Exit, nil
}

// parentsGrewBy reports whether the turn's node has the last node's parents and then the input's.
func (c *runChecker) parentsGrewBy(input memory.SHA) bool {
	if c.fresh == nil {
		return false
	}
	before, parents := c.consumed, c.fresh.Parents
	c.consumed = parents
	return len(parents) >= len(before) && slices.Equal(parents[:len(before)], before) &&
		memory.InputID(parents[len(before):]) == input
}

func (c *runChecker) checkEnd(end *log.End, at position) {
	switch end.Reason {
	case log.Completed:
		if c.turns < len(c.header.Inputs) {
			c.fault(runEndings, at, "the run completed after %d of its %d inputs", c.turns, len(c.header.Inputs))
		}
	case log.ExitGate:
		if !c.exited {
			c.fault(runEndings, at, "the run ended by an exit gate that was off, or did not fire")
		}
	case log.BadReply, log.Failed, log.Interrupted:
	default:
		c.fault(runEndings, at, "unknown reason %q", end.Reason)
	}
	if end.Reason.Done() && end.Memory != c.current {
		c.fault(runEndings, at, "the run ends on memory %q, but its last was %q", end.Memory.Short(), c.current.Short())
	}
}

// readUpTo is the last row of a run's set, and where the run says so.
type readUpTo struct {
	row int
	at  position
}

// checkReads finds rows that are gone though no chain shows it: the tail of the newest ingest.
func (v *verifier) checkReads() {
	if len(v.report.faults(framing)) > 0 {
		return // the rows cannot be counted
	}
	for _, read := range v.reads {
		if read.row > v.report.Rows {
			v.fault(inputOrder, read.at, "the run read up to row %d, but the log has %d", read.row, v.report.Rows)
		}
	}
}
