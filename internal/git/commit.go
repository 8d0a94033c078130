package git

import (
	"context"
	"errors"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// Commit is what git says of one commit.
type Commit struct {
	Hash, Subject string
	// Time is when it was authored, which a rebase does not change.
	Time time.Time
	// Files are those that it changed, counted from the top of the checkout.
	Files []string
}

// Commit returns the commit that a hash, a branch or another revision names. It runs git.
func (c Checkout) Commit(revision string) (Commit, bool) {
	hash := c.ask("rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	if hash == "" {
		return Commit{}, false
	}
	commits := c.log("--max-count=1", "--first-parent", hash, "--")
	if len(commits) == 0 {
		return Commit{}, false
	}
	return commits[0], true
}

// LastChanged returns, for those of a commit's files that it can, when they were last committed before it. It runs git.
func (c Checkout) LastChanged(commit Commit) map[string]time.Time {
	const mostFiles = 200
	times := map[string]time.Time{}
	args := append([]string{"--max-count=200", commit.Hash + "^", "--"}, commit.Files[:min(len(commit.Files), mostFiles)]...)
	for _, earlier := range c.log(args...) {
		for _, file := range earlier.Files {
			if earlier.Time.After(times[file]) && earlier.Time.Before(commit.Time) {
				times[file] = earlier.Time
			}
		}
	}
	return times
}

func (c Checkout) log(args ...string) (commits []Commit) {
	options := []string{"--literal-pathspecs", "log", "-z", "--name-only", "--no-renames", "--no-show-signature", "--format=%x01%H %at %s"}
	for _, record := range strings.Split(c.ask(append(options, args...)...), "\x01")[1:] {
		heading, files, _ := strings.Cut(record, "\x00")
		hash, rest, _ := strings.Cut(heading, " ")
		authored, subject, _ := strings.Cut(rest, " ")
		seconds, _ := strconv.ParseInt(authored, 10, 64) // A commit may have no usable time.
		commits = append(commits, Commit{hash, subject, time.Unix(seconds, 0).UTC(),
			strings.FieldsFunc(strings.TrimPrefix(files, "\n"), func(r rune) bool { return r == 0 })})
	}
	return commits
}

// Message is a commit's whole message. Authored is its time as git writes it, in seconds since 1970.
type Message struct{ Hash, Authored, Text string }

// Messages returns those of the branch that is checked out in dir, oldest first and without merges. It runs git.
func Messages(ctx context.Context, dir string) (messages []Message, _ error) {
	// --ignore-missing makes a repository with no commit yet an empty one.
	cmd := exec.CommandContext(ctx, "git", "-C", dir, "log", "-z", "--reverse", "--no-merges", "--no-show-signature",
		"--encoding=UTF-8", "--format=%H %at%n%B", "--ignore-missing", "HEAD", "--")
	cmd.Env = environ()
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = errors.New(strings.TrimPrefix(string(exit.Stderr), "fatal: "))
	}
	for commit := range strings.SplitSeq(string(out), "\x00") {
		heading, message, _ := strings.Cut(commit, "\n")
		hash, authored, _ := strings.Cut(heading, " ")
		messages = append(messages, Message{hash, authored, message})
	}
	return messages, err
}
