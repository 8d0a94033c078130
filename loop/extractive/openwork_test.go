package extractive_test

import (
	"testing"

	"github.com/mem-engine/mem/memory"
)

func TestOpenWork(t *testing.T) {
	const putOff = "We'll add rate limiting to the login route later."
	check(t, memory.QueryOpenWork, []scenario{
		{"put off by the user", one(user(putOff)), []string{putOff}},
		{"a document's checklist", one(said(memory.RoleDocument, "# TODO\n\n- [x] Add rate limiting\n- [ ] Index the orders table")),
			[]string{"Index the orders table"}},
		{"a TODO", one(user("TODO: migrate the invoices table")), []string{"Migrate the invoices table"}},
		{"left by the agent", one(agent("Added the CSV export. The PDF export is not implemented yet.")),
			[]string{"The PDF export is not implemented yet."}},
		{"listed as remaining", one(agent("Done.\n\n## Remaining work\n- Translate the checkout emails\n- Backfill old orders")),
			[]string{"Translate the checkout emails", "Backfill old orders"}},
		{"later in a story", one(agent("If the user later cancels, the stock is released. The job runs later.")), nil},
		{"a condition", one(agent("A photo is resized only if its thumbnail hasn't been built.")), nil},
		{"a list's last chores", one(todo("[ ] Draw the chart\n[ ] Commit and open a pull request\n")), []string{"Draw the chart"}},
		{"closed by a report", history{on(1, user(putOff)), on(2, agent("Added rate limiting to the login route."))}, nil},
		{"closed by a commit", history{on(1, user(putOff)), on(2, ran(`git commit -m "Rate limit the login route"`, ""))}, nil},
		{"closed by the user", history{on(1, user(putOff)), on(2, user("Rate limiting on login is done."))}, nil},
		{"closed by a report read first", history{on(2, agent("Added rate limiting to the login route.")), on(1, user(putOff))}, nil},
		{"not closed by an older report", history{on(2, user(putOff)), on(1, agent("Added rate limiting to the login route."))}, []string{putOff}},
		{"not closed by other work", history{on(1, user(putOff)), on(2, agent("Fixed the redirect on the login route."))}, []string{putOff}},
		{"not closed by a denial", history{on(1, user(putOff)), on(2, agent("Added the form, but did not add rate limiting to the login route."))}, []string{putOff}},
		{"a failure stays", one(agent("`checkout_spec` still fails on the tax total."), ran("rspec -t fast", "")),
			[]string{"`checkout_spec` still fails on the tax total."}},
		{"a failure is closed by a passing suite", one(agent("`checkout_spec` still fails on the tax total."), ran("make test", "ok")), nil},
		{"another failure is not", one(agent("The nightly backup still fails on large files."), ran("make test", "ok")),
			[]string{"The nightly backup still fails on large files."}},
		{"the unticked items of the last list", one(
			todo("[ ] Parse the feed\n[ ] Deduplicate the products\n[ ] Draw the chart\n"),
			todo("[x] Parse the feed\n[ ] Deduplicate the products\n"),
		), []string{"Deduplicate the products"}},
		{"a list finished but not ticked", one(todo("[ ] Deduplicate the products\n"), edit("a.go"), agent("Implemented the importer.")), nil},
		{"a note", one(said(memory.RoleNote, "Still need to rotate the signing key.")), []string{"Still need to rotate the signing key."}},
	})
}
