package transcript

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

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
	log, err := gitLog(ctx, repo)
	if err != nil {
		return nil, fmt.Errorf("read the commits of %s: %w", repo, err)
	}
	b := Formats{}.newBuilder(repo)
	b.Header.Format = "git"
	b.SetDir(repo)
	seen := map[string]int{}
	for commit := range strings.SplitSeq(log, "\x00") {
		heading, message, _ := strings.Cut(commit, "\n")
		hash, authored, _ := strings.Cut(heading, " ")
		seconds, _ := strconv.ParseFloat(authored, 64) // a commit may have no usable time
		message = prose(message)
		seen[authored+message]++
		b.Next.Source = repo + "#" + text.Cut(hash, 12)
		b.Begin("commit/"+strconv.Itoa(seen[authored+message]), epochTime(seconds), 1)
		b.add(b.row(memory.RoleCommit, message))
	}
	return b.rows, nil
}

func gitLog(ctx context.Context, repo string) (string, error) {
	// --ignore-missing makes a repository with no commit yet an empty one.
	cmd := exec.CommandContext(ctx, "git", "-C", repo, "log", "-z", "--reverse", "--no-merges", "--no-show-signature",
		"--encoding=UTF-8", "--format=%H %at%n%B", "--ignore-missing", "HEAD", "--")
	cmd.Env = git.Environ()
	out, err := cmd.Output()
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return "", errors.New(Field(string(bytes.TrimPrefix(exit.Stderr, []byte("fatal: ")))))
	}
	return string(out), err
}
