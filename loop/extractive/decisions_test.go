package extractive_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/memory"
)

const twoOptions = `There are two ways to keep the carts:

1. Store carts in Postgres with a nightly sweep.
2. Store carts in Redis with a one-day expiry.

Which do you prefer?`

func TestDecisions(t *testing.T) {
	check(t, memory.QueryDecisions, []scenario{
		{"a choice with its reason", one(user("Let's use SQLite instead of Postgres, because the app runs on one machine.")),
			[]string{"Let's use SQLite instead of Postgres, because the app runs on one machine."}},
		{"the agent's choice", one(agent("I chose JWT cookies instead of server sessions because the API is stateless.")),
			[]string{"I chose JWT cookies instead of server sessions because the API is stateless."}},
		{"the agent's choice along the way", one(aside("I'll use a heap instead of a sorted list because inserts dominate.")),
			[]string{"I'll use a heap instead of a sorted list because inserts dominate."}},
		{"a report of work", one(user("speed up the search page"), edit("search.go"),
			agent("All tests pass.\n\nSearch now reads from a prebuilt index instead of scanning every product, so it stays fast.")),
			[]string{"Search now reads from a prebuilt index instead of scanning every product, so it stays fast."}},
		{"an option by its number", one(agent(twoOptions), user("option 2")),
			[]string{"Agreed: Store carts in Redis with a one-day expiry."}},
		{"an option by a bare number", one(agent(twoOptions), user("let's do 1")),
			[]string{"Agreed: Store carts in Postgres with a nightly sweep."}},
		{"a titled option", one(agent("## Option A: Polling\nAsk the server every minute.\n\n## Option B: Webhooks\nThe bank calls us on each payment."), user("go with option B")),
			[]string{"Agreed: Webhooks: The bank calls us on each payment."}},
		{"an option by a number alone", one(agent(twoOptions), user("2")),
			[]string{"Agreed: Store carts in Redis with a one-day expiry."}},
		{"an option by its place", one(agent(twoOptions), user("the first one")),
			[]string{"Agreed: Store carts in Postgres with a nightly sweep."}},
		{"an option without its rating", one(agent("Option 1: Poll the bank hourly (Recommended)\n\nOption 2: Webhooks"), user("option 1")),
			[]string{"Agreed: Poll the bank hourly"}},
		{"an option without its or", one(agent("The options:\n1. Poll the bank every hour, or\n2. Take its webhooks"), user("option 1")),
			[]string{"Agreed: Poll the bank every hour"}},
		{"an option by its name", one(agent("Should I store drafts in IndexedDB or localStorage?"), user("IndexedDB")),
			[]string{"Should I store drafts in IndexedDB or localStorage? → IndexedDB"}},
		{"yes to advice that names nothing", one(agent("I'd suggest moving, since the cron job runs before the export anyway. Shall I?"), user("yes")), nil},
		{"a report of looking", one(aside("I’m checking the schema instead of the docs, because the docs are old.")), nil},
		{"a timeout is a setting", one(user("The session timeout is 30 minutes."), user("Change the session timeout to 60 minutes.")),
			[]string{"Change the session timeout to 60 minutes."}},
		{"a list of decisions", one(said(memory.RoleDocument, "## Decisions\n\n- Prices are stored as integer cents.")),
			[]string{"Prices are stored as integer cents."}},
		{"a new figure in a choice", history{
			on(1, user("We chose to keep sessions for 30 days instead of a week, because users complained.")),
			on(2, user("We chose to keep sessions for 60 days instead of a week, because users complained.")),
		}, []string{"We chose to keep sessions for 60 days instead of a week, because users complained."}},
		{"a new figure in a document", history{
			on(1, said(memory.RoleDocument, "We chose to keep sessions for 30 days instead of a week, because users complained.")),
			on(2, said(memory.RoleDocument, "We chose to keep sessions for 60 days instead of a week, because users complained.")),
		}, []string{"We chose to keep sessions for 60 days instead of a week, because users complained."}},
		{"a document reworded", history{
			on(1, said(memory.RoleDocument, "We chose NATS instead of Kafka, because one small binary is easier to run.")),
			on(2, said(memory.RoleDocument, "We chose NATS instead of Kafka, because one binary is easier to run.")),
		}, []string{"We chose NATS instead of Kafka, because one binary is easier to run."}},
		{"a superseded record", one(said(memory.RoleDocument, "## Status\n\nSuperseded by 3"),
			said(memory.RoleDocument, "## Decision\n\nWe chose Kafka instead of NATS because we need replay.")), nil},
		{"an option refused", one(agent(twoOptions), user("not option 2")), nil},
		{"another session's option", history{on(1, agent(twoOptions)), on(2, user("option 2"))}, nil},
		{"yes", one(agent("I suggest we store prices as integer cents rather than floats. Shall I go ahead?"), user("yes")),
			[]string{"Agreed: Store prices as integer cents rather than floats."}},
		{"yes to a question", one(agent("Shall I switch the session cache to Redis?"), user("yes please")),
			[]string{"Agreed: Switch the session cache to Redis."}},
		{"no", one(agent("Shall I switch the session cache to Redis?"), user("no")), nil},
		{"yes to a chore", one(agent("Want me to run the full test suite?"), user("yes")), nil},
		{"an answer", one(via(memory.ViaAnswer, `"Which queue should the mailer use?"="SQS (Recommended)"`)),
			[]string{"Which queue should the mailer use? → SQS"}},
		{"answers that settle nothing", one(via(memory.ViaAnswer, `"Which queue should the mailer use?"="You decide", `+
			`"Should failed sends be retried?"="what would a retry cost?"`)), nil},
		{"a remark on an option is not its title", one(agent(twoOptions+"\n\nOption 2 is cheaper to run."), user("option 2")),
			[]string{"Agreed: Store carts in Redis with a one-day expiry."}},
		{"what the user sees, recalls or asks of git", one(user("now when I reload the cart, the total is zero"),
			user("I thought we removed Redis."), user("switch to the payments branch and rebuild the index")), nil},
		{"a nudge", one(user("go with the patch")), nil},
		{"a commit wrapped before a name", one(said(memory.RoleCommit, "Serve prices\n\nWe chose to serve prices from the cache, because the supplier\nAPI allows one call a minute.")),
			[]string{"We chose to serve prices from the cache, because the supplier API allows one call a minute."}},
		{"an approved plan", one(said(memory.RolePlan, "# Plan: Offline mode\n\n## Summary\n\nQueue writes locally and replay them on reconnect.\n\n## Steps\n\n1. Add the queue")),
			[]string{"Queue writes locally and replay them on reconnect."}},
		{"a commit that the agent made", one(ran("git commit -m \"$(cat <<'EOF'\nRound tax per line\n\nRound each line instead of the total, because the tax office\nchecks invoices line by line.\nEOF\n)\"", "")),
			[]string{"Round each line instead of the total, because the tax office checks invoices line by line."}},
		{"a commit that failed", one(broke(`git commit -m "Round each line instead of the total, because audits need it"`, "hook failed")), nil},
		{"a note", one(said(memory.RoleNote, "Invoices are numbered per tenant.")), []string{"Invoices are numbered per tenant."}},
		{"musing", one(agent("We could use Redis instead of Postgres, because it might be faster."), user("what about Mongo instead of Redis?")), nil},
		{"a fragment without its subject", one(edit("a.go"), agent("- Falls back to the default locale instead of failing the whole request")), nil},
		{"a dangling sentence", one(edit("a.go"), agent("This now uses the shared retry helper instead of a hand-written loop.")), nil},

		{"similar facts stay", one(user("API uses Postgres"), user("API uses Redis for caching"), user("worker uses SQLite")),
			[]string{"API uses Postgres", "API uses Redis for caching", "worker uses SQLite"}},
		{"two ports stay", one(user("The API port is 3000."), user("The admin port is 4000.")),
			[]string{"The API port is 3000.", "The admin port is 4000."}},
		{"a change touches only its subject", one(user("The API uses Postgres."), user("The worker uses Postgres."), user("The API now uses MySQL.")),
			[]string{"The worker uses Postgres.", "The API now uses MySQL."}},
		{"a change touches only its purpose", one(user("API uses Postgres"), user("API uses Redis for caching"), user("API now uses Valkey for caching")),
			[]string{"API uses Postgres", "API now uses Valkey for caching"}},
		{"a choice reversed", history{
			on(1, user("We decided to use MongoDB for the catalog.")), on(2, user("Let's use Postgres instead of MongoDB for the catalog.")),
		}, []string{"Let's use Postgres instead of MongoDB for the catalog."}},
		{"a value changed by the agent", one(user("The dev server port is 3000."), edit("vite.config.ts"), agent("The port is now 4000.")),
			[]string{"The port is now 4000."}},
		{"a choice reversed in other words", history{
			on(1, user("For the product photos, let's store the photos on the local disk under data/photos, since the box has room.")),
			on(2, user("Let's store the photos in a bucket instead of on the local disk, because they aren't backed up there.")),
		}, []string{"Let's store the photos in a bucket instead of on the local disk, because they aren't backed up there."}},
		{"work that the user rejects", one(edit("a.go"),
			agent("Search now reads from a prebuilt index instead of scanning every product."), user("No, undo that.")), nil},
		{"a removed feature", history{
			on(1, user("We decided to show the coupon banner on every product page.")), on(2, said(memory.RoleCommit, "Remove the coupon banner")),
		}, nil},
		{"a thing dropped", history{on(1, user("API uses Redis for caching"), user("API uses Postgres")), on(2, user("We removed Redis."))},
			[]string{"API uses Postgres", "We removed Redis."}},
		{"a renamed function", history{
			on(1, user("We decided that `loadCart` owns the currency conversion.")), on(2, edit("a.go"), agent("Renamed `loadCart` to `fetchCart`.")),
		}, nil},
		{"a deleted file, read out of order", history{
			on(2, ran("git rm src/rates.go", "")), on(1, user("We decided to keep exchange rates in rates.go.")),
		}, nil},
		{"a removed use is not a removed thing", history{
			on(1, user("We decided that `loadCart` owns the currency conversion.")), on(2, edit("a.go"), agent("Removed `loadCart` from the header.")),
		}, []string{"We decided that `loadCart` owns the currency conversion."}},
	})
}

func TestTheLatestValueWinsInAnyOrderOfReading(t *testing.T) {
	for _, wording := range [][3]string{
		{"The dev server runs on port 3000.", "the port is now 4000", "Change the port to 5000."},
		{"We use port 3000 for the dev server.", "The port is 4000 now, 3000 clashes with Grafana.", "Let's move to port 5000."},
		{"The dev server port should be 3000.", "Set the dev server port to 4000.", "From now on the dev server port is 5000."},
		{"The port is 3000", "The port is 4000", "The port is 5000"},
		{"Use port 3000 for the API.", "Use port 4000 for the API.", "Use port 5000 for the API."},
		{"We decided to use port 3000.", "We switched to port 4000 because 3000 is taken.", "Let's use port 5000 instead of 4000."},
		{"The server listens on port 3000.", "Actually, the server now listens on port 4000.", "We moved the server from port 4000 to port 5000."},
	} {
		for _, order := range [][]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
			var h history
			for _, i := range order {
				h = append(h, on(i+1, user(wording[i])))
			}
			entries := h.entries(t, memory.QueryDecisions)
			require.Equal(t, []string{wording[2]}, texts(entries), order)
			require.Len(t, entries[0].Replaces, 2, "%v %v", wording, order)
			assert.Contains(t, entries[0].Replaces[0].Text, "4000")
			first := h[slices.Index(order, 0)][0]
			assert.Equal(t, memory.Former{Text: wording[0], Date: first.Time, Row: first.SHA}, entries[0].Replaces[1])
		}
	}
}

func TestAPickCitesTheOfferAndTheReply(t *testing.T) {
	h := one(agent(twoOptions), user("option 2"))
	entries := h.entries(t, memory.QueryDecisions)
	require.Len(t, entries, 1)
	assert.Equal(t, []memory.SHA{h[0][0].SHA, h[0][1].SHA}, entries[0].Evidence)
}

func TestRowsWithoutTimesCountInTheOrderRead(t *testing.T) {
	h := one(user("The port is 3000."), user("We decided to keep exchange rates in rates.go."), ran("rm rates.go", ""), user("The port is 4000."))
	for i := range h[0] {
		h[0][i].Time = time.Time{}
	}
	assert.Equal(t, []memory.Entry{{
		Text: "The port is 4000.", Evidence: []memory.SHA{h[0][4].SHA}, Sessions: 1,
		Replaces: []memory.Former{{Text: "The port is 3000.", Row: h[0][0].SHA}},
	}}, h.entries(t, memory.QueryDecisions))
}

func TestASupersededRecordVoidsOnlyItself(t *testing.T) {
	const kept = "We chose NATS instead of Kafka because one binary is easier to run."
	h := one(said(memory.RoleDocument, "Status: superseded"), said(memory.RoleDocument, kept))
	h[0][0].Source, h[0][1].Source = "adr/2.md", "adr/3.md"
	assert.Equal(t, []string{kept}, texts(h.entries(t, memory.QueryDecisions)))
}
