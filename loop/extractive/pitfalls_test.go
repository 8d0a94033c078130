package extractive_test

import (
	"testing"

	"github.com/mem-engine/mem/memory"
)

func TestPitfalls(t *testing.T) {
	check(t, memory.QueryPitfalls, []scenario{
		{"a missing flag", one(broke("go test ./db", "build constraints exclude all Go files"), ran("go test -tags sqlite ./db", "ok")),
			[]string{"`go test ./db` failed (build constraints exclude all Go files); `go test -tags sqlite ./db` worked"}},
		{"a missing setting", one(broke("pytest", "collecting\nKeyError: DATABASE_URL is not set"), ran("DATABASE_URL=sqlite:// pytest", "ok")),
			[]string{"`pytest` failed (KeyError: DATABASE_URL is not set); `DATABASE_URL=sqlite:// pytest` worked"}},
		{"another program", one(broke("python manage.py migrate", "zsh: command not found: python"), ran("python3 manage.py migrate", "")),
			[]string{"`python manage.py migrate` failed (zsh: command not found: python); `python3 manage.py migrate` worked"}},
		{"another package manager", one(broke("npm install", "npm ERR! Unsupported URL Type workspace:"), ran("pnpm install", "")),
			[]string{"`npm install` failed (npm ERR! Unsupported URL Type workspace:); `pnpm install` worked"}},
		{"an error in no known words", one(broke("make test", "Exit code 2\nSegmentation violation in libfoo"), ran("make test JOBS=1", "")),
			[]string{"`make test` failed (Segmentation violation in libfoo); `make test JOBS=1` worked"}},
		{"a missing step", one(broke("make test", "dial tcp: connection refused"), ran("docker compose up -d", ""), ran("make test", "ok")),
			[]string{"`make test` failed (dial tcp: connection refused); it worked after `docker compose up -d`"}},
		{"an install is a step, and not the other way", one(broke("npm test", "sh: jest: not found"), ran("npm install", ""), ran("npm test", "ok")),
			[]string{"`npm test` failed (sh: jest: not found); it worked after `npm install`"}},
		{"the runner's echo is no error", one(broke("npm test", "> jest --error-on-deprecated\nthe heap ran out"), ran("npm test -- -i", "ok")),
			[]string{"`npm test` failed (the heap ran out); `npm test -- -i` worked"}},
		{"a call that was stopped did not fail", one(broke("make test", "aborted by user after 3s"), ran("make test JOBS=1", "")), nil},
		{"an edit made the difference", one(broke("go test ./db", "FAIL: missing row"), edit("db/db.go"), ran("go test -race ./db", "ok")), nil},
		{"fewer tests are no fix", one(broke("pytest", "2 failed"), ran("pytest -k cart", "ok")), nil},
		{"a laxer check is no fix", one(broke("cargo clippy -- -D warnings", "error: could not compile `shop`"), ran("cargo clippy", "ok")), nil},
		{"nor is the command without its object", one(broke("helm repo update shop", "Error: repository not found"), ran("helm repo", "")), nil},
		{"nor a task that installs", one(broke("mise run app:build", "sh: vite: command not found"), ran("mise run app:install", "")), nil},
		{"nor a missing program that is found after all", one(broke("cd api && go build", "bash: go: command not found"), ran("go build", "")), nil},
		{"another task is no fix", one(broke("npm run lint", "error: unused variable"), ran("npm run test", "ok")), nil},
		{"nor when something is missing", one(broke("npm run test", "Cannot find module 'left-pad'"), ran("npm run lint", "ok")), nil},
		{"another session's success is no fix", history{on(1, broke("pytest", "KeyError: HOME is not set")), on(2, ran("HOME=x pytest", ""))}, nil},
		{"a root cause", one(aside("Found it. The root cause is that the proxy strips the Authorization header on redirects.")),
			[]string{"The proxy strips the Authorization header on redirects."}},
		{"a cause under a heading", one(agent("## Root cause\n\nThe driver returns timestamps in local time on Alpine images.")),
			[]string{"The driver returns timestamps in local time on Alpine images."}},
		{"a failure with its reason", one(agent("The build failed because sharp needs libvips.")),
			[]string{"The build failed because sharp needs libvips."}},
		{"a cause with its fix", one(agent("It turns out that the workers share one database, which makes the suite flaky. Passing `-j1` fixes it.")),
			[]string{"The workers share one database, which makes the suite flaky. Passing `-j1` fixes it."}},
		{"a warning to anyone", one(agent("Heads up: `make migrate` fails if you run it before the database container is ready.")),
			[]string{"`make migrate` fails if you run it before the database container is ready."}},
		{"a list of gotchas", one(said(memory.RoleDocument, "## Gotchas\n\n- `make seed` wipes the local database.")),
			[]string{"`make seed` wipes the local database."}},
		{"one story told twice", one(
			user("so the problem was that /etc/app/limits.toml capped the size of video uploads at the proxy"),
			agent("The root cause is that the proxy silently ignores our config and reads `limits.toml`, so large uploads fail.")),
			[]string{"The proxy silently ignores our config and reads `limits.toml`, so large uploads fail."}},
		{"a diagnosis that did not hold", one(agent("The root cause is that the proxy strips the Authorization header on redirects."),
			user("it still fails"), agent("The real cause is that the token cache silently ignores the expiry date.")),
			[]string{"The real cause is that the token cache silently ignores the expiry date."}},
		{"a finding that was fixed", one(agent("The problem is that `saveCart` ignores the discount field."), edit("cart.go"),
			agent("Fixed `saveCart`, which no longer ignores the discount field.")), nil},
		{"a complaint with no cause", one(user("The checkout suite is still showing failures in CI.")), nil},
		{"an order to fix", one(user("fix the rounding bug in invoice totals")), nil},
		{"a guess", one(aside("The problem is probably that the proxy strips the Authorization header.")), nil},
		{"narration", one(aside("Let me check whether the upload fails because the bucket name is wrong.")), nil},
		{"a note", one(said(memory.RoleNote, "The seed script crashes without Redis.")), []string{"The seed script crashes without Redis."}},
	})
}
