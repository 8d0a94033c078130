package extractive_test

import (
	"testing"

	"github.com/mem-engine/mem/memory"
)

func TestCommands(t *testing.T) {
	inWeb := func(s step) step {
		s[0].Dir, s[1].Dir = "/src/shop/web", "/src/shop/web"
		return s
	}
	check(t, memory.QueryCommands, []scenario{
		{"errors that the status hides", one(ran("npm run lint", "Checked 40 files\n1 errors, 0 warnings")), nil},
		{"a tally of no errors", one(ran("npm run lint", "Checked 40 files\n0 errors, 2 warnings")), []string{"`npm run lint`"}},
		{"without pipes and wrappers", one(ran("cd /src/shop && time cargo test --workspace 2>&1 | tail -20", "ok")),
			[]string{"`cargo test --workspace`"}},
		{"each of a chain", one(ran("make fmt && make lint", "")), []string{"`make fmt`", "`make lint`"}},
		{"with its folder and settings", one(ran("cd web && CI=1 npm test", "ok")), []string{"`cd web && CI=1 npm test`"}},
		{"with the folder that the agent had moved to", one(user("Hi"), inWeb(ran("npm test", ""))), []string{"`cd web && npm test`"}},
		{"with a folder that is noted late", one(user("Hi"), inWeb(ran("cd web && npm test", "")), inWeb(ran("cd /src/shop/web && npm run lint", ""))),
			[]string{"`cd web && npm test`", "`cd web && npm run lint`"}},
		{"with the way from one folder to the next", one(user("Hi"), inWeb(ran("cd ../api && make test", "")), inWeb(ran("cd .. && just lint", ""))),
			[]string{"`cd api && make test`", "`just lint`"}},
		{"without what the runner ran long ago", history{
			on(1, ran("npm run lint", "> shop@1.0.0 lint\n> eslint src\n")), on(20, ran("npm run lint", "Checked 40 files")),
		}, []string{"`npm run lint`"}},
		{"with what the runner ran", one(ran("npm run lint", "> shop@1.0.0 lint\n> eslint src\n")),
			[]string{"`npm run lint` runs `eslint src`"}},
		{"without the names of the tests picked", one(ran(`npm test -- --grep "Cart totals"`, "ok")), []string{"`npm test -- --grep …`"}},
		{"without a filter that has no flag", one(ran("cargo test -p cart totals", "ok")), []string{"`cargo test -p cart …`"}},
		{"not an inquiry or an inline script behind another program", history{
			on(1, ran("cloud config list-profiles", ""), ran("docker exec db sh -c 'ps'", "")), on(2, ran("cloud config list-profiles", ""), ran("docker exec db sh -c 'ps'", "")),
		}, nil},
		{"not a version, nor code that is run in place", history{
			on(1, ran("ruby -v", ""), ran("mise exec -- node -v", ""), ran(`bin/rails runner "puts 1"`, ""), ran("pytest -v", "")),
			on(2, ran("ruby -v", ""), ran("mise exec -- node -v", ""), ran(`bin/rails runner "puts 1"`, "")),
		}, []string{"`pytest -v`"}},
		{"for one package of many", one(ran("pnpm --filter web test", ""), ran("make -C docs html", "")),
			[]string{"`make -C docs html`", "`pnpm --filter web test`"}},
		{"with the name of an image", one(ran("docker build -t shop .", "")), []string{"`docker build -t shop .`"}},
		{"a compiler's quote is not what was run", one(ran("cargo check", "warning: unused\n> Self {\n")), []string{"`cargo check`"}},
		{"not a script that the filter's packages lack", one(ran("pnpm --filter web tsc", `None of the selected packages has a "tsc" script`)), nil},
		{"not one whose filter matched nothing", one(ran("pnpm --filter wbe test", "No projects matched the filters in \"/shop\"")), nil},
		{"not one that failed", one(broke("npm test", "boom"), ran("pnpm test", "ok")), []string{"`pnpm test`"}},
		{"not one whose failure a pipe hid", one(ran("go test ./... | tail", "FAIL\tshop 0.1s")), nil},
		{"not looking around", one(ran("git status && ls -la && grep -rn test .", ""), ran("go version", ""), ran("python -c 'print(1)'", "")), nil},
		{"not another project's", one(ran("cd /tmp/clone && make test", "")), nil},
		{"nor one that names a place on one machine", one(ran("make test DATA=x /home/me/data", ""), ran("~/bin/lint", ""), ran(`cd D:\work && make test`, ""), ran("cd D:/work && make test", "")), nil},
		{"nor a worktree's, a hook's or one with a secret cut out", one(
			ran("cd .git/wt/tax && make test", ""), ran("sh .claude/hooks/check.sh", ""), ran("make deploy KEY=[redacted:key]", "")), nil},
		{"with the project's own paths made relative", one(ran("/src/shop/.venv/bin/pytest /src/shop/tests/", "")), []string{"`.venv/bin/pytest tests/`"}},
		{"a script's first line is not what was run", one(ran("mise run release", "[release] $ #!/usr/bin/env bash\n")), []string{"`mise run release`"}},
		{"without the file, if that changes", history{on(1, ran("gofmt -w cmd/tax.go", "")), on(2, ran("gofmt -w cart/total.go", ""))}, []string{"`gofmt -w …`"}},
		{"with the file, if it does not", history{on(1, ran("dotnet build src/Shop.csproj", "")), on(2, ran("dotnet build src/Shop.csproj", ""))},
			[]string{"`dotnet build src/Shop.csproj`"}},
		{"the plainest of a kind", one(ran("pytest tests/test_cart.py -v", ""), ran("pytest", ""), ran("pytest tests/test_tax.py", "")),
			[]string{"`pytest`"}},
		{"an unfamiliar one only when repeated", history{
			on(1, ran("./bin/seed --small", ""), ran("convert a.png b.jpg", "")), on(2, ran("./bin/seed --small", "")),
		}, []string{"`./bin/seed --small`"}},
		{"not an errand whose object changes", history{on(1, ran("tickets claim T-4", "")), on(2, ran("tickets claim T-9", ""))}, nil},
		{"not looking around through another program", history{
			on(1, ran("quiet git log", ""), ran("docker image ls", "")), on(2, ran("quiet git log", ""), ran("docker image ls", "")),
		}, nil},
		{"not PowerShell's utilities", history{on(1, ran("Remove-Item dist", "")), on(2, ran("Remove-Item dist", ""))}, nil},
		{"not again behind a filter", history{
			on(1, ran("make test", ""), ran("quiet make test", "")), on(2, ran("make test", ""), ran("quiet make test", "")), on(3, ran("make test", "")),
		}, []string{"`make test`"}},
		{"not adding a package", one(ran("pip install requests", ""), ran("pip install -r requirements.txt", "")),
			[]string{"`pip install -r requirements.txt`"}},
		{"one that is only spoken of says so", history{
			on(1, ran("make lint", ""), user("I ran `make e2e` myself")), on(2, agent("Try `make e2e`, or `make deploy`.")),
		}, []string{"`make lint`", "`make e2e` (spoken of, not seen to run)"}},
		{"not one that failed after a wait", one(ran("make test", "building (still running)"), broke("make test", "boom")[1:]), nil},
		{"a server, which never ends", one(ran("npm run dev", "ready (still running)")), []string{"`npm run dev`"}},
		{"retired when it is gone", history{
			on(1, ran("make check", "")), on(2, broke("make check", "make: *** No rule to make target 'check'.  Stop."), ran("just check", "")),
		}, []string{"`just check`"}},
		{"retired when its module is gone", history{
			on(1, ran("python -m pytest", "")), on(2, broke("python -m pytest", "/usr/bin/python: No module named pytest")),
		}, nil},
		{"not retired by an older absence", history{
			on(2, ran("make check", "")), on(1, broke("make check", "make: *** No rule to make target 'check'.  Stop.")),
		}, []string{"`make check`"}},
		{"not retired by a failing test", one(ran("make test", ""), broke("make test", "FAIL cart_test")), []string{"`make test`"}},
	})
}
