package git

import (
	"cmp"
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

// Unmerged returns those of the branches that are local, and have commits that
// neither the checkout nor the main line has. It runs git if any is local.
func (c Checkout) Unmerged(branches []string) []string {
	var refs []string
	tip := c.tips()
	for _, branch := range branches {
		if tip(branch) != "" {
			refs = append(refs, "refs/heads/"+branch)
		}
	}
	if len(refs) == 0 {
		return nil
	}
	args := []string{"for-each-ref", "--format=%(refname:lstrip=2)", "--no-merged=HEAD"}
	if trunk := cmp.Or(tip("main"), tip("master")); trunk != "" {
		args = append(args, "--no-merged="+trunk)
	}
	return strings.Fields(c.ask(append(args, refs...)...))
}

// Ignored returns those of the paths that git is told to ignore. It runs git.
func (c Checkout) Ignored(paths []string) []string {
	out, _ := c.run(strings.Join(paths, "\x00"), "check-ignore", "--no-index", "-z", "--stdin") // It fails when there are none.
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

// Holds returns those of the commits, each a full hash, that the repository has. It runs git.
func (c Checkout) Holds(commits []string) []string {
	var held []string
	out, _ := c.run(strings.Join(commits, "\n")+"\n", "cat-file", "--batch-check") // Without git, none is known.
	for line := range strings.Lines(out) {
		if hash, _, ok := strings.Cut(line, " commit "); ok && slices.Contains(commits, hash) {
			held = append(held, hash)
		}
	}
	return held
}

// ask returns what a git command prints, or "" if it fails.
func (c Checkout) ask(args ...string) string {
	out, err := c.run("", args...)
	if err != nil {
		return ""
	}
	return strings.TrimSpace(out)
}

func (c Checkout) run(input string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return c.runUntil(ctx, input, args...)
}

func (c Checkout) runUntil(ctx context.Context, input string, args ...string) (string, error) {
	// A repository's settings can name a program as its file monitor.
	common := []string{"--git-dir=" + c.Dir, "--work-tree=" + c.Root, "-c", "core.fsmonitor=false"}
	cmd := exec.CommandContext(ctx, "git", append(common, args...)...)
	cmd.Env = append(environ(), "GIT_OPTIONAL_LOCKS=0")
	cmd.Dir, cmd.Stdin, cmd.WaitDelay = c.Root, strings.NewReader(input), patience/10
	out, err := cmd.Output()
	return string(out), err
}

// environ returns the environment to run git in, so that it reads the repository
// that it is given and fetches nothing.
func environ() []string {
	// Inside a git hook, GIT_ variables describe some other command's repository.
	env := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	return append(env, "GIT_NO_LAZY_FETCH=1")
}
