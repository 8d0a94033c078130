package extractive_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/mem-engine/mem/memory"
)

func TestWhatIsSureEnoughForTheProjectsMemory(t *testing.T) {
	const (
		cause   = "The root cause is that the upload proxy silently drops requests over 8 MB."
		missing = "ModuleNotFoundError: No module named 'shop'"
		asked   = "Should I have a second agent review the code before each commit?"
	)
	answer := func(reply string) step { return via(memory.ViaAnswer, `"`+asked+`"="`+reply+`"`) }
	pasted := func(file string) step {
		return user("Verify each finding against the code first.\n\nIn `" + file + ".ts`, the " + file + " handler drops an error.")
	}
	template := func(next string) step {
		return user("Here is the menu for today. Never leave the menu until the exit word. " + next + strings.Repeat(" The menu has seven numbered items.", 5))
	}
	const requirement = "The wishlist badge should always sit left of the heart icon."
	chatter := slices.Repeat([]step{user("Go on."), agent("Done.")}, 80)
	guessed := []step{broke("npm run types", `npm error Missing script: "types"`), ran("npm run typecheck", "")}
	for _, c := range []struct {
		name, query string
		history     history
		want        []string
	}{
		{"a ban", memory.QueryRules, one(user("Do not edit the generated files in `gen/`.")), []string{"Do not edit the generated files in `gen/`."}},
		{"the bounds of one task", memory.QueryRules, one(user("Don't make any code changes.")), nil},
		{"a ban for the work at hand", memory.QueryRules, one(user("Don't create a new branch for this, just keep going.")), nil},
		{"a rule that is to be written down", memory.QueryRules, one(user("Add to AGENTS.md that we never edit the lock file by hand.")), []string{"We never edit the lock file by hand."}},
		{"a release, which the user orders each time", memory.QueryRules, history{
			on(1, user("Tag and push a new release.")), on(2, user("Tag and push a new release.")), on(3, user("tag a new release")),
		}, nil},
		{"a repair for a temporary file", memory.QueryPitfalls,
			one(broke("npm test", "Error: Cannot find module '/tmp/preload-41.js'"), ran(`NODE_OPTIONS="" npm test`, "ok")), nil},
		{"a second try at a task", memory.QueryRules,
			history{on(1, user("create a script to seed the users")), on(2, user("Create a script to seed the users table"))}, nil},
		{"a habit in a new history", memory.QueryRules, history{
			on(1, user("can you add a changelog entry?")), on(2, user("please add a changelog entry")), on(3, user("Add an entry to the changelog too")),
		}, []string{"Often asked: Add a changelog entry"}},
		{"what a review bot has its user paste", memory.QueryRules, history{on(1, pasted("cart")), on(2, pasted("login")), on(3, pasted("search"))}, nil},
		{"a template, and another form of it", memory.QueryRules, history{
			on(1, template("Load the planner.")), on(2, template("Load the planner.")), on(3, template("Load the planner.")), on(4, template("Load the tester.")),
		}, nil},
		{"a git command that recurs", memory.QueryRules, history{
			on(1, user("git push origin --delete topic")), on(2, user("git push origin --delete topic")), on(3, user("git push origin --delete topic")),
		}, nil},
		{"an order for now", memory.QueryRules, one(user("Now use the staging bucket in the upload tests.")), nil},
		{"a ban on all work, with its apostrophe left out", memory.QueryRules, one(user("Dont make any changes but just read the code")), nil},
		{"assent that recurs", memory.QueryRules, history{on(1, user("お願いします。")), on(2, user("お願いします。")), on(3, user("お願いします。"))}, nil},
		{"news that recurs", memory.QueryRules, history{
			on(1, user("the review bot has requested changes")), on(2, user("the review bot has requested changes")), on(3, user("the review bot has requested changes")),
		}, nil},
		{"news that recurs while the agent works", memory.QueryRules, history{
			on(1, via(memory.ViaQueue, "reviewbot requested changes")), on(2, via(memory.ViaQueue, "reviewbot requested changes")), on(3, via(memory.ViaQueue, "reviewbot requested changes")),
		}, nil},
		{"a chore in Japanese", memory.QueryRules, history{on(1, user("確認してコミットしてください。")), on(2, user("確認してコミットしてください。")), on(3, user("確認してコミットしてください。"))}, nil},
		{"a habit in Japanese", memory.QueryRules, history{on(1, user("変更履歴を更新してください。")), on(2, user("変更履歴を更新してください。")), on(3, user("変更履歴を更新してください。"))},
			[]string{"Often asked: 変更履歴を更新してください。"}},
		{"a ban on handing work in", memory.QueryRules, one(user("Do not create a new branch."), user("Don't open a PR.")), nil},
		{"the same in several sessions", memory.QueryRules, history{on(1, user("Don't push.")), on(2, user("Don't push.")), on(3, user("Don't push."))}, []string{"Don't push."}},
		{"a ban on one kind of commit", memory.QueryRules, one(user("Don't use merge commits.")), []string{"Don't use merge commits."}},
		{"a ban in Japanese", memory.QueryRules, history{on(1, user("コミットはしないこと。")), on(2, user("コミットはしないこと。")), on(3, user("コミットはしないこと。"))},
			[]string{"Often asked: コミットはしないこと。"}},
		{"a ban on one way to hand it in", memory.QueryRules, one(user("Do not push to main.")), []string{"Do not push to main."}},
		{"a lesson that is to be written down", memory.QueryRules, one(user("Add a note to AGENTS.md that we never edit the lock file by hand.")), []string{"We never edit the lock file by hand."}},
		{"a rule that a file is to be updated with", memory.QueryRules, one(user("Update AGENTS.md to never mock the database.")), []string{"Never mock the database."}},
		{"a role for one session", memory.QueryRules, one(user("Act as the release manager and stay in character. NEVER skip the menu.\n\n" + strings.Repeat("Show the menu and wait for a number. ", 20))), nil},
		{"a requirement of one feature, in a new history", memory.QueryRules, one(user(requirement)), []string{requirement}},
		{"the same in a long one", memory.QueryRules, history{on(1, user(requirement)), on(2, chatter...)}, nil},
		{"a standing order in a long one", memory.QueryRules, history{on(1, user("Always tick the boxes.")), on(2, chatter...)}, []string{"Always tick the boxes."}},
		{"a task in another language", memory.QueryRules,
			one(user("Vérifie qu'on a bien déplacé les anciennes factures au bon endroit avant la démonstration de demain.")), nil},
		{"a pull request's checklist", memory.QueryOpenWork, one(agent("Here is the description.\n\n## Checks\n- [ ] Coupon form tried in a browser")), nil},
		{"a missing script behind a pipe", memory.QueryCommands, one(ran("npm run lint | tail -5", "npm error Missing script: \"lint\"\nnpm error")), nil},
		{"a missing target behind a pipe", memory.QueryCommands, one(ran("make lint | tail -5", "make: *** No rule to make target 'lint'.  Stop.")), nil},
		{"a package that was added", memory.QueryCommands, one(ran("npm install -D vitest", ""), ran("pip install -r requirements.txt", "")),
			[]string{"`pip install -r requirements.txt`"}},
		{"commands that list or look up", memory.QueryCommands, history{
			on(1, ran("npm run", ""), ran("just --list", ""), ran("xcodebuild -project Shop.xcodeproj -list", ""), ran("make deploy 3f9a2c71", "")),
		}, nil},
		{"a complaint that recurs", memory.QueryRules, history{
			on(1, user("`make bundle` failed")), on(2, user("`make bundle` failed")), on(3, user("`make bundle` failed")),
		}, nil},
		{"tasks that are only alike", memory.QueryRules, history{
			on(1, user("Fix the bug in the cart.")), on(2, user("Fix the bug in the footer.")), on(3, user("Fix the bug in the search.")),
		}, nil},
		{"a sentence that breaks off", memory.QueryRules, one(user("We should wrap errors with context everywhere, e.g.")), nil},
		{"a sentence that points outside itself", memory.QueryRules, one(user("We don't want to expose private data like that in the API.")), nil},
		{"work that the user puts off", memory.QueryOpenWork,
			one(user("Let's leave the gift cards for a follow-up.")), []string{"Let's leave the gift cards for a follow-up."}},
		{"items of a list that only its session knows", memory.QueryOpenWork,
			one(agent("Remaining work:\n- H2: No check before an import\n- Add retries to the webhook sender")), []string{"Add retries to the webhook sender"}},
		{"a cause that stands", memory.QueryPitfalls, one(user("Why do uploads fail?"), agent(cause)), []string{"The upload proxy silently drops requests over 8 MB."}},
		{"a cause that was mended", memory.QueryPitfalls, one(user("Why do uploads fail?"), aside(cause), edit("proxy.conf"), agent("Done.")), nil},
		{"a repair for something missing", memory.QueryPitfalls, one(broke("pytest", missing), ran("uv run pytest", "3 passed")),
			[]string{"`pytest` failed (" + missing + "); `uv run pytest` worked"}},
		{"a command that worked by doing something else", memory.QueryPitfalls,
			one(broke(`sqlite3 old.db "SELECT * FROM carts"`, "Error: no such table: carts"), ran(`sqlite3 new.db "SELECT * FROM carts"`, "1|2")), nil},
		{"a script's name that one session guessed wrong", memory.QueryPitfalls, one(guessed...), nil},
		{"a lack that an install has mended", memory.QueryPitfalls, one(broke("pytest", missing), ran("pip install shop", ""), ran("pytest", "3 passed")), nil},
		{"a failing test whose name speaks of a lack", memory.QueryPitfalls,
			one(broke("cargo test", "test reports_missing_file ... FAILED"), ran("cargo fmt", ""), ran("cargo test", "ok")), nil},
		{"a wrapper that is missing", memory.QueryPitfalls,
			one(broke("timeout 9 browse console", "bash: timeout: command not found"), ran("browse get url", "ok")), nil},
		{"a lack that each checkout has", memory.QueryPitfalls, one(broke("pytest", missing), ran("make protos", ""), ran("pytest", "3 passed")),
			[]string{"`pytest` failed (" + missing + "); it worked after `make protos`"}},
		{"a script's name that two guessed wrong", memory.QueryPitfalls, history{on(1, guessed...), on(2, guessed...)},
			[]string{"`npm run types` failed (npm error Missing script: \"types\"); `npm run typecheck` worked"}},
		{"a report about an unnamed thing", memory.QueryDecisions, one(edit("a.go"), agent("The script now matches by pattern instead of expecting an exact branch name.")), nil},
		{"an answer for one task", memory.QueryDecisions, one(answer("Yes, review it")), nil},
		{"an answer that is given each time", memory.QueryDecisions,
			history{on(1, answer("Yes, review it")), on(2, answer("Yes, review it")), on(3, answer("Yes"))}, []string{asked + " → Yes, review it"}},
		{"an answer that varies", memory.QueryDecisions,
			history{on(1, answer("Yes, review it")), on(2, answer("Yes, review it")), on(3, answer("No, skip it"))}, nil},
		{"a command that has moved to a subfolder", memory.QueryCommands, history{
			on(1, ran("cargo fmt", "")), on(2, ran("cargo fmt", "")), on(3, ran("cd app && cargo test", "")),
			on(4, ran("cargo build --manifest-path app/Cargo.toml", "")), on(5, ran("cd app && cargo test", "")),
		}, []string{"`cd app && cargo test`", "`cargo build --manifest-path app/Cargo.toml`"}},
		{"one tool behind three launchers", memory.QueryCommands, one(
			ran("npx tsc --noEmit", ""), ran("pnpm exec tsc --noEmit", ""), ran("pnpm typecheck", "> shop@1.0.0 typecheck\n> tsc --noEmit\n"),
		), []string{"`pnpm typecheck` runs `tsc --noEmit`"}},
		{"a tool for which the project has a script", memory.QueryCommands,
			one(ran("npx vitest run", ""), ran("pnpm test", ""), ran("bun x tsc --noEmit", ""), ran("just typecheck", "")), []string{"`just typecheck`", "`pnpm test`"}},
		{"a tool beside a script for a part", memory.QueryCommands, one(ran("pytest", ""), ran("make test-docs", "")), []string{"`make test-docs`", "`pytest`"}},
		{"a script for a part, beside that for the whole", memory.QueryCommands, one(ran("make test", ""), ran("make test-docs", "")), []string{"`make test-docs`", "`make test`"}},
		{"a tool for tests of another kind", memory.QueryCommands, one(ran("npx playwright test", ""), ran("npm test", "")), []string{"`npm test`", "`npx playwright test`"}},
		{"the usual jobs of one session", memory.QueryCommands, one(ran("./gradlew check", ""), ran("mvn clean install", "")), []string{"`mvn clean install`", "`./gradlew check`"}},
		{"those of a package manager, after stray uses of another", memory.QueryCommands, history{
			on(1, ran("pnpm test", "")), on(2, ran("pnpm test", "")), on(3, ran("npm install -g vercel", "")), on(4, ran("npm audit", "")),
		}, []string{"`pnpm test`"}},
		{"a tool of another language", memory.QueryCommands, one(ran("pytest", ""), ran("pnpm test", "")), []string{"`pnpm test`", "`pytest`"}},
		{"the commands of a package manager that was left", memory.QueryCommands, history{
			on(1, ran("yarn build", "")), on(2, ran("yarn build", "")), on(3, ran("pnpm lint", "")), on(4, ran("pnpm lint", "")),
		}, []string{"`pnpm lint`"}},
		{"those of one that another folder keeps", memory.QueryCommands, history{
			on(1, ran("cd docs && yarn build", "")), on(2, ran("cd docs && yarn build", "")), on(3, ran("pnpm lint", "")), on(4, ran("pnpm lint", "")),
		}, []string{"`pnpm lint`", "`cd docs && yarn build`"}},
		{"what one session ran for no usual check", memory.QueryCommands, one(
			ran("make test", ""), ran("python scripts/verify_totals.py", ""), ran("ruff check noxfile.py", ""), ran("pre-commit install", ""),
		), []string{"`make test`"}},
		{"one script of tests, with several choices", memory.QueryCommands, history{
			on(1, ran("scripts/test.sh cart", ""), ran("scripts/test.sh tax", "")), on(2, ran("scripts/test.sh cart", ""), ran("scripts/test.sh tax", "")),
		}, []string{"`scripts/test.sh tax`"}},
		{"another tool's step, if there are no others", memory.QueryCommands, history{on(1, ran(".planner/check.sh", "")), on(2, ran(".planner/check.sh", ""))}, nil},
		{"commands that anyone would guess", memory.QueryCommands, one(
			ran("go build ./...", ""), ran("go vet ./...", ""), ran("gofmt -l .", ""), ran("npm install", ""), ran("go test ./...", "ok"), ran("make lint", ""),
		), []string{"`make lint`", "`go test ./...`"}},
		{"those, if there are no others", memory.QueryCommands, one(ran("cargo build", "")), []string{"`cargo build`"}},
		{"commands that served one piece of work", memory.QueryCommands, history{
			on(1, ran("make test", ""), ran("make lint", ""), ran("ruff format shop/tax.py", ""), ran("pdffonts terms.pdf", ""), ran(".planner/steps/check.sh", "")),
			on(2, ran("pdffonts terms.pdf", ""), ran(".planner/steps/check.sh", "")),
		}, []string{"`make lint`", "`make test`"}},
		{"a repair that serves one machine", memory.QueryPitfalls, one(broke("pytest /tmp/try", missing), ran("uv run pytest /tmp/try", "3 passed")), nil},
	} {
		var firm []string
		for _, entry := range c.history.entries(t, c.query) {
			if !entry.Tentative {
				firm = append(firm, entry.Text)
			}
		}
		assert.Equal(t, c.want, firm, c.name)
	}
}
