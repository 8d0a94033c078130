package transcript

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"

	"github.com/mem-engine/mem/internal/git"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
)

// Commits returns a row for each commit message of the branch that is checked
// out in repo, oldest first and without merges. A row's source is "REPO#HASH".
// Its origin is the author's time, so a rebased commit stays the same row.
func Commits(ctx context.Context, repo string) ([]memory.Row, error) {
	repo, err := filepath.Abs(repo)
	if err != nil {
		return nil, err
	}
	messages, err := git.Messages(ctx, repo)
	if err != nil {
		return nil, fmt.Errorf("read the commits of %s: %w", repo, cmp.Or(ctx.Err(), errors.New(Field(err.Error()))))
	}
	b := Formats{}.newBuilder(repo)
	b.Header.Format = "git"
	b.SetDir(repo)
	seen := map[string]int{}
	for _, m := range messages {
		seconds, _ := strconv.ParseFloat(m.Authored, 64) // a commit may have no usable time
		said := storable(m.Text)
		seen[m.Authored+said]++
		b.Next.Source = repo + "#" + text.Cut(m.Hash, 12)
		b.Begin("commit/"+strconv.Itoa(seen[m.Authored+said]), epochTime(seconds), 1)
		b.add(b.row(memory.RoleCommit, said))
	}
	return b.rows, nil
}
