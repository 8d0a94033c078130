package store

import (
	"slices"

	"github.com/mem-engine/mem/log"
	"github.com/mem-engine/mem/memory"
)

const (
	// block is the least that a file takes on most disks.
	block = 4096
	// minSaving is the least that a fold must save, and smallIngest the size of a log that it always joins to others.
	minSaving, smallIngest = 512 << 10, 256 << 10
)

// foldPlan says what a fold does.
type foldPlan struct {
	// streams has all the runs of each stream, oldest first.
	streams map[string][]Run
	// spent are the embedded client's runs on which nothing that stays rests. They
	// are taken out, and the history keeps how they changed the memories.
	spent []Run
	// ingests are the newest runs of the evidence, which become one.
	ingests []Run
}

func (s *Store) planFold(runs []Run) (foldPlan, error) {
	plan := foldPlan{streams: map[string][]Run{}}
	for _, run := range runs {
		plan.streams[run.Stream] = append(plan.streams[run.Stream], run)
	}
	plan.ingests = newestSmall(plan.streams[log.Evidence])

	streams, err := s.streams()
	needed := map[memory.SHA]bool{}
	for _, stream := range slices.Backward(streams) {
		if err == nil && (isQuery(stream) || stream == log.Synthesis || stream == log.NewRules) {
			var spent []Run
			spent, err = s.spentRuns(plan.streams[stream], needed)
			plan.spent = append(plan.spent, spent...)
		}
	}
	return plan, err
}

// newestSmall returns the ingests to join. A large one waits until those after it
// are as large, so that a row is not copied again and again.
func newestSmall(ingests []Run) []Run {
	first, size := len(ingests), int64(0)
	for first > 0 && ingests[first-1].cursor.Offset <= max(smallIngest, size) {
		first--
		size += ingests[first].cursor.Offset
	}
	// Rows that wait for an ingest to finish must stay apart from those that were read.
	if len(ingests)-first < 2 || !ingests[len(ingests)-1].Reason.Done() {
		return nil
	}
	return ingests[first:]
}

// spentRuns returns, oldest first, the runs of a stream that can go. What stays is the last
// result, all that a model was paid for, and whatever those rest on. Needed has the
// memories that later streams rest on, and gets those that this one does.
func (s *Store) spentRuns(runs []Run, needed map[memory.SHA]bool) (spent []Run, err error) {
	pastResult := false
	// carried has the keys whose last completed run a later one carries on from.
	carried := map[memory.SHA]bool{}
	for _, run := range slices.Backward(runs) {
		result := run.Reason.Done() && !run.erased
		if pastResult && run.Engine == log.Embedded && !needed[run.Memory] && (!result || !carried[run.Key]) {
			spent = append(spent, run)
			continue
		}
		header, err := s.Header(run)
		if err != nil {
			return nil, err
		}
		pastResult = pastResult || result
		carried[run.Key] = header.Rows.From > 0 || carried[run.Key] && !result
		delete(needed, run.Memory)
		if header.Start != "" {
			needed[header.Start] = true
		}
		if run.Stream == log.Synthesis {
			// A run that was cut short may have logged the node of one more turn.
			turns := run.Turns
			if !run.Reason.Done() {
				turns++
			}
			for _, input := range header.Inputs[:min(len(header.Inputs), turns)] {
				needed[input] = true
			}
		}
	}
	slices.Reverse(spent)
	return spent, nil
}

// worthWhile reports whether the fold saves a third of the logs. Its cost grows with the
// store, and so stays in proportion to the updates that made it due.
func (p foldPlan) worthWhile() bool {
	onDisk := func(runs []Run) (size int64) {
		for _, run := range runs {
			size += run.cursor.Offset + block - run.cursor.Offset%block
		}
		return size
	}
	var all int64
	for _, runs := range p.streams {
		all += onDisk(runs)
	}
	return onDisk(p.spent)+int64(len(p.ingests))*block/2 >= max(minSaving, all/3)
}
