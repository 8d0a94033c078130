package extractive_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/mem-engine/mem/memory"
)

func TestCodeMap(t *testing.T) {
	check(t, memory.QueryCodeMap, []scenario{
		{"described", one(edit("src/tax.go"), agent("New files:\n- `tax.go` - rates and rounding for each country")),
			[]string{"`src/tax.go` — rates and rounding for each country"}},
		{"by what it was changed for", one(user("Add a currency picker to the header"), edit("ui/header.tsx"), agent("Done.")),
			[]string{"`ui/header.tsx` — main change: Add a currency picker to the header"}},
		{"by a request, without its asking", one(user("can you round taxes per invoice line?"), edit("tax.go"), agent("Done.")),
			[]string{"`tax.go` — main change: Round taxes per invoice line."}},
		{"not by a complaint", one(user("the nightly export job is failing"), edit("job.go"), agent("Done.")), []string{"`job.go`"}},
		{"not by another file's change", one(user("Add a currency picker to header.tsx"), edit("header.tsx"), edit("app.css"), agent("Done.")),
			[]string{"`header.tsx` — main change: Add a currency picker to header.tsx", "`app.css`"}},
		{"not files outside the project", one(edit("/tmp/scratch.py"), edit("/src/shop/main.go")), []string{"`main.go`"}},
		{"not a deleted file", one(edit("old/a.go"), edit("b.go"), edit("c.go"), ran("rm -r old && git mv b.go d.go", "")), []string{"`c.go`"}},
		{"a file whose deletion was refused", one(edit("a.go"), broke("rm a.go b.go", "The user doesn't want to proceed.")), []string{"`a.go`"}},
		{"not one that was deleted before its call failed", one(edit("a.go"), broke("rm a.go && make", "make: *** Error 2")), nil},
		{"a file made again", one(edit("a.go"), ran("rm a.go", ""), edit("a.go")), []string{"`a.go`"}},
		{"a deletion read first", history{on(2, ran("rm a.go", "")), on(1, edit("a.go"))}, nil},
	})
}

func TestCodeMapPutsTheMostWorkedOnFirst(t *testing.T) {
	h := history{on(1, edit("once.go"), edit("often.go")), on(2, edit("often.go"), edit("a_test.go"))}
	assert.Equal(t, []string{"`often.go`", "`once.go`", "`a_test.go`"}, texts(h.entries(t, memory.QueryCodeMap)))
}

func TestTimelineIsNewestFirstAndPrefersCommits(t *testing.T) {
	h := history{
		on(3, user("Add a currency picker to the header"), edit("a.go"), agent("Done."), ran(`git commit -m "Add the currency picker"`, "")),
		on(1, user("Build the product search page"), edit("b.go"), edit("b.go"), agent("Done."), user("Make the search button blue"), edit("b.go"), agent("Done.")),
		on(2, user("How does the checkout flow work?"), agent("It posts the cart.")),
		on(4, said(memory.RoleCommit, "Release 1.2\n\nWith currencies.")),
		on(5, user("Translate the checkout emails"), edit("c.go")),
	}
	assert.Equal(t, []string{"Release 1.2", "Add the currency picker", "Build the product search page"}, texts(h.entries(t, memory.QueryTimeline)))
}
