package transcript

import (
	"slices"
	"strconv"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/text"
)

// maxSkipReasons bounds a file's list of skips, since its content chooses the reasons.
const maxSkipReasons = 20

// Skip counts a record that cannot be read.
func (b *Builder) Skip(line int, reason string) {
	find := func(s Skip) bool { return s.Reason == reason }
	if len(b.skips) >= maxSkipReasons && !slices.ContainsFunc(b.skips, find) {
		reason = "further unknown or broken records"
	}
	if i := slices.IndexFunc(b.skips, find); i >= 0 {
		b.skips[i].Count++
		return
	}
	b.skips = append(b.skips, Skip{Line: line, Reason: reason, Count: 1})
}

// SkipUnknown counts a record, or a part of one, whose type the reader does not know.
func (b *Builder) SkipUnknown(line int, what string, name jsonscan.Value) {
	if name.Kind() != jsonscan.String {
		b.Skip(line, "no "+what)
		return
	}
	b.Skip(line, "unknown "+what+" "+strconv.Quote(text.Shorten(Field(name.Str()), 60)))
}
