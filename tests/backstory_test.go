package tests

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/git/gittest"
)

// backstory is what `mem why` prints with --json for a file or a commit.
type backstory struct {
	Kind, Subject            string
	Edits, Sessions, Omitted int
	Requests                 []struct {
		Text, Row string
		Files     []string
	}
}

func (b backstory) asked() (texts []string) {
	for _, request := range b.Requests {
		texts = append(texts, request.Text)
	}
	return texts
}

// edits adds an edit of a file, which counts from the session's folder.
func (s *session) edits(file string) *session {
	return s.calls("Edit", object{"file_path": filepath.Join(s.cwd, file), "old_string": "a", "new_string": "b"}, "Edited.", false)
}

const (
	roundOnce = "Totals are off by a cent. Find out why, and fix it."
	addCoupon = "Add coupons to the cart."
)

func TestWhyAFile(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	u.write("app/src/cart/total.ts", "")
	u.write("app/by-hand.txt", "")
	u.keep(u.sessionHere("one", 9).says(roundOnce).replies("Shall I round only at the end?").says("yes").edits("src/cart/total.ts").
		replies("The root cause was that `total.ts` rounded each line before the sum, so the errors added up.").
		says("Reword the title.").edits("README.md").edits("docs/README.md").edits("src/tax/total.ts"))
	inSubfolder := u.sessionHere("two", 3)
	inSubfolder.cwd = filepath.Join(u.dir, "src")
	u.keep(inSubfolder.says(addCoupon).edits("cart/total.ts").edits("cart/total.ts").edits("README.md").
		replies("We chose to apply coupons in `total.ts` before tax instead of after, because the invoice must show the net price."))
	u.ok("update")

	story := decoded[backstory](u, "why", "src/cart/total.ts")
	assert.Equal(t, []string{roundOnce, addCoupon}, story.asked(), `"yes" is no request`)
	assert.Equal(t, 3, story.Edits)
	assert.Contains(t, u.ok("why", story.Requests[0].Row), roundOnce)
	printed := u.ok("why", "src/cart/total.ts")
	assert.Regexp(t, "Pitfall: .*rounded each line", printed)
	assert.Regexp(t, "Decided: .*before tax", printed)

	assert.Equal(t, printed, u.in(filepath.Join(u.dir, "src")).ok("why", "./cart/total.ts"))
	assert.Equal(t, printed, u.ok("why", filepath.Join(u.dir, "src/cart/total.ts")))
	assert.Equal(t, printed, u.ok("why", "cart/total.ts"), "the end of a path will do")
	assert.Contains(t, connectMCP(t, u.command("mcp")).call("why", object{"id": "src/cart/total.ts"}), addCoupon)
	assert.Equal(t, 1, decoded[backstory](u, "why", "README.md").Edits, "other folders' READMEs are other files")
	assert.Contains(t, u.fails(1, "why", "total.ts"), "give more of the path")
	assert.Contains(t, u.ok("why", "by-hand.txt"), "No stored session edited this file")
	assert.Contains(t, u.fails(1, "why", "no/such.ts"), "not in the store")
}

func TestWhyAFileKeepsTheFirstAndTheLastRequests(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s := u.sessionHere("one", 1)
	for i := range 12 {
		s.says(fmt.Sprintf("Add step %d.", i)).edits("steps.go")
	}
	u.ok("ingest", u.save(s))
	story := decoded[backstory](u, "why", "steps.go")
	assert.Equal(t, 4, story.Omitted)
	assert.Equal(t, []string{"Add step 1.", "Add step 6."}, story.asked()[1:3])
}

func TestWhyACommit(t *testing.T) {
	t.Parallel()
	u := newDeveloper(t)
	commit := func(daysAgo int, subject, file string) string {
		u.write("app/"+file, subject)
		gittest.Run(t, u.dir, "add", "-A")
		gittest.Run(t, u.dir, "commit", "-qm", subject, "--date", time.Now().AddDate(0, 0, -daysAgo).Format(time.RFC3339))
		return strings.TrimSpace(gittest.Run(t, u.dir, "rev-parse", "HEAD"))
	}
	byAgent := commit(8, "Round once", "total.ts")
	commit(2, "Add coupons", "total.ts")
	u.ok("ingest",
		u.save(u.sessionHere("one", 10).says("Reword the title.").edits("README.md").runs("git commit -am Title", "[main 0a1b2c3] Title").
			says(roundOnce).edits("total.ts").edits("scratch.txt").runs("git commit total.ts -m 'Round once'", "[main "+byAgent[:7]+"] Round once")),
		u.save(u.sessionHere("two", 4).says(addCoupon).edits("total.ts").says("Now the docs.").edits("README.md")),
		u.save(u.sessionHere("three", 1).says("Add gift cards.").edits("total.ts")))

	story := decoded[backstory](u, "why", byAgent)
	require.Equal(t, []string{roundOnce}, story.asked())
	assert.Equal(t, []string{"total.ts"}, story.Requests[0].Files)
	assert.Equal(t, byAgent[:12]+" Round once", story.Subject)
	assert.Equal(t, []string{addCoupon}, decoded[backstory](u, "why", "HEAD").asked(), "one made by hand is found by its files and its time")
	assert.Equal(t, []string{"Reword the title."}, decoded[backstory](u, "why", "0a1b2c3").asked(), "one that git has lost is found in the transcript")
	assert.Contains(t, u.fails(1, "why", "--", "--output=x"), "not in the store")
}
