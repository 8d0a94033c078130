package git

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/text"
)

// notProse leaves out the Markdown files, which go on speaking of what the code has lost.
const notProse = ":(exclude)*.md"

// IsProse reports whether [Checkout.Lacks] and [Checkout.Removals] pass over a file.
func IsProse(file string) bool { return filepath.Ext(file) == ".md" }

// Lacks returns those of the names that no file of the working tree has in it,
// tracked or not, unless git ignores the file. It reads them all, and so is slow.
func (c Checkout) Lacks(ctx context.Context, names []string) ([]string, error) {
	if _, whole := c.Tracked(nil); !whole {
		return nil, errors.New("only a part of the repository is checked out")
	}
	names = slices.Clone(names)
	for _, where := range []string{"--untracked", "--recurse-submodules"} { // git takes only one at a time.
		if len(names) == 0 {
			break
		}
		out, err := c.runUntil(ctx, strings.Join(names, "\n"), "grep", where, "--no-color", "-IFwoh", "-f", "-", "--", notProse)
		if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) { // 1 is for no match.
			return nil, err
		}
		names = slices.DeleteFunc(names, func(name string) bool { return strings.Contains(out, name) })
	}
	return names, nil
}

// Removals returns when a line with each of the names was last taken out, by the
// commits that the revisions select or, as of now, by a change that is not committed.
func (c Checkout) Removals(ctx context.Context, names []string, revisions ...string) (map[string]time.Time, error) {
	patterns := lists.Map(names, regexp.QuoteMeta)
	patch := []string{"-p", "-U0", "--no-color", "--no-ext-diff", "--no-textconv", "-G" + strings.Join(patterns, "|"), "--", notProse}
	pending, diffErr := c.runUntil(ctx, "", slices.Concat([]string{"diff-index", "HEAD"}, patch)...)
	committed, logErr := c.runUntil(ctx, "", slices.Concat([]string{"log", "--no-show-signature", "--format=%ct"}, revisions, patch)...)
	removed, when := map[string]time.Time{}, time.Now()
	for line := range strings.Lines(pending + committed) {
		if seconds, err := strconv.ParseUint(strings.TrimSuffix(line, "\n"), 10, 63); err == nil {
			when = time.Unix(int64(seconds), 0)
		} else if line[0] == '-' && !text.HasAnyPrefix(line, "--- a/", "--- /dev/null") {
			for _, name := range names {
				if when.After(removed[name]) && hasName(line, name) {
					removed[name] = when
				}
			}
		}
	}
	return removed, errors.Join(diffErr, logErr)
}

// hasName reports whether a line has the name, other than as a part of a longer one.
func hasName(line, name string) bool {
	return strings.Contains(line, name) && regexp.MustCompile(`(^|\W)`+regexp.QuoteMeta(name)+`(\W|$)`).MatchString(line[1:])
}

// ChangedSince returns the files of the working tree that may differ from a
// commit's, with those that are new and not ignored. It runs git.
func (c Checkout) ChangedSince(ctx context.Context, commit string) ([]string, error) {
	changed, diffErr := c.runUntil(ctx, "", "diff-index", "--name-only", "-z", "--end-of-options", commit, "--")
	added, listErr := c.runUntil(ctx, "", "ls-files", "--others", "--exclude-standard", "-z")
	return strings.FieldsFunc(changed+added, func(r rune) bool { return r == 0 }), errors.Join(diffErr, listErr)
}
