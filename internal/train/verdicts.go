package main

import (
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"strings"
	"sync"

	"github.com/mem-engine/mem/internal/prose"
)

// verdict says whether a sentence would be wanted, as it stands, in every session's brief.
type verdict struct {
	// grade is 0 if not, 1 if it would do, and 2 if it is plainly wanted.
	grade int
	// kind is a class, or "habit" for a request that is wanted only if it keeps being made.
	kind string
}

// verdictLines has a line for each sentence that was judged: the first ten digits of its SHA-256, a grade and a kind.
//
//go:embed verdicts.txt
var verdictLines string

var verdicts = sync.OnceValue(func() map[string]*verdict {
	all := map[string]*verdict{}
	for line := range strings.Lines(verdictLines) {
		fields := strings.Fields(line)
		all[fields[0]] = &verdict{int(fields[1][0] - '0'), fields[2]}
	}
	return all
})

func verdictOn(sentence string) *verdict { return verdicts()[hashOf(sentence)] }

// hashOf names a sentence without quoting it.
func hashOf(sentence string) string {
	sum := sha256.Sum256([]byte(sentence))
	return hex.EncodeToString(sum[:5])
}

func (v *verdict) value() float32 {
	if v.kind == "habit" {
		return 0.3
	}
	return [...]float32{0, 0.6, 1}[v.grade]
}

// labelWanted sets the targets that follow from the sentence's verdict.
func (s *sentence) labelWanted() {
	switch {
	case s.verdict != nil:
		s.targets[prose.Wanted] = target{s.verdict.value(), 2}
	case s.alone && s.fact.stands():
		s.targets[prose.Wanted] = target{0.3, 1}
	default:
		s.targets[prose.Wanted] = is(false)
	}
	if s.verdict != nil && s.verdict.grade > 0 {
		s.labelClass(classes[s.verdict.kind], 2)
	}
}

func (s *sentence) labelClass(class prose.Class, weight float32) {
	for c := range prose.Classes {
		s.targets[c] = target{is(c == class).value, weight}
	}
}
