package git

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// patience bounds each question to git, since a hook may be waiting.
const patience = time.Second

// FirstCommit returns the commit that the checkout's history starts from. It
// is "" if git is absent or slow, or there is no commit. It runs git.
func (c Checkout) FirstCommit() string {
	return c.ask("rev-list", "--first-parent", "--max-parents=0", "HEAD", "--")
}

// Unmerged returns the local branches with commits that the checkout lacks. It runs git.
func (c Checkout) Unmerged() []string {
	return strings.Fields(c.ask("for-each-ref", "--no-merged=HEAD", "--format=%(refname:lstrip=2)", "refs/heads"))
}

// ask returns what a git command prints, or "" if it fails.
func (c Checkout) ask(args ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", append([]string{"--git-dir=" + c.Dir}, args...)...)
	// Inside a git hook, GIT_ variables describe some other command's repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_OPTIONAL_LOCKS=0")
	cmd.WaitDelay = patience / 10
	out, err := cmd.Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(out))
}
