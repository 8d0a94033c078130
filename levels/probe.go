package levels

import (
	"cmp"
	"context"
	"slices"

	"github.com/mem-engine/mem/internal/transcript"
)

// Probe says cheaply, and with no store, whether an ingest of the paths would
// read anything. If not, it returns what [Project.Ingest] would, so that a
// mistyped path need not bring a project into being.
func Probe(ctx context.Context, paths ...string) (Ingested, error) {
	// A larger file is taken on trust if its format is known.
	const readWhole = 1 << 20
	result := Ingested{Problems: []Problem{}}
	files, errs := transcript.Walk(paths)
	for _, err := range errs {
		result.skip(problemOf(err))
	}
	slices.SortStableFunc(files, func(a, b transcript.Found) int { return cmp.Compare(a.Info.Size(), b.Info.Size()) })
	for _, file := range files {
		var usable bool
		if file.Info.Size() <= readWhole {
			usable = result.add(file.Path, outcomeOf(transcript.Read(ctx, file.Path)))
		} else if _, err := transcript.Heads(file.Path); err != nil {
			result.add(file.Path, outcomeOf(transcript.File{}, err))
		} else {
			usable = true
		}
		if usable || ctx.Err() != nil {
			return Ingested{}, ctx.Err()
		}
	}
	return result, result.nothingUsable()
}
