package main

import (
	_ "embed"
	"strings"
	"sync"
)

// reading is what a reader who saw a sentence's history made of it as a line of the
// brief: "wanted", "needless", "unclear" or "false". It is empty if nobody judged it.
type reading string

// readingLines has a line for each sentence that was judged: the hash of its project's name and its text, and the reading.
//
//go:embed readings.txt
var readingLines string

var readings = sync.OnceValue(func() map[string]reading {
	all := map[string]reading{}
	for line := range strings.Lines(readingLines) {
		hash, read, _ := strings.Cut(strings.TrimSpace(line), " ")
		all[hash] = reading(read)
	}
	return all
})

func readingOf(project, sentence string) reading { return readings()[hashOf(project+"\n"+sentence)] }

func (r reading) value() float32 { return map[reading]float32{"wanted": 1, "needless": 0.15}[r] }
