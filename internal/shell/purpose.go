package shell

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/text"
)

// purposes lists the checks that most projects have, each with the words that name it
// in a script's name and the well-known tools that do nothing else.
var purposes = []struct {
	name         string
	names, tools func(string) bool
}{
	{"browser", text.Set(`e2e`), text.Set(`playwright cypress`)},
	{"types", text.Set(`typecheck type-check check-types types`), text.Set(`tsc vue-tsc mypy pyright`)},
	{"format", text.Set(`format fmt`), text.Set(`prettier gofmt black`)},
	{"lint", text.Set(`lint clippy vet`), text.Set(`eslint golangci-lint flake8 rubocop biome ruff`)},
	{"test", text.Set(`test tests nextest`), text.Set(`pytest jest vitest mocha rspec phpunit`)},
	{"build", text.Set(`build`), text.Set(``)},
}

var (
	// isScriptRunner: programs that run the scripts which a project names for itself, in any language.
	isScriptRunner = text.Set(`make just mise task`)
	// isNodeManager: programs that run the scripts of a package.json.
	isNodeManager   = text.Set(`npm pnpm yarn bun`)
	isPythonManager = text.Set(`uv poetry pipenv pdm`)
)

// Purpose returns what the command is for: "browser", "types", "format", "lint", "test", "build", or "" for anything else.
func (c Command) Purpose() string {
	words := slices.DeleteFunc(slices.Clone(c.Args), func(arg string) bool { return strings.ContainsAny(arg, "/.=") || strings.HasPrefix(arg, "-") })
	for _, p := range purposes {
		if slices.ContainsFunc(words, func(word string) bool {
			return p.tools(word) || p.names(word) || slices.ContainsFunc(strings.FieldsFunc(word, func(r rune) bool { return r == ':' || r == '-' }), p.names)
		}) {
			return p.name
		}
	}
	return ""
}

// Script reports whether the command runs one of the project's own scripts by its name, and not a
// tool, and whether that is named for a whole check, as "make test" is and "make test-docs" is not.
func (c Command) Script() (is, whole bool) {
	_, job, _ := strings.Cut(c.Task(), " ")
	is = job != "" && !strings.Contains(job, ".") && (isScriptRunner(c.Program()) || isNodeManager(c.Program())) &&
		!slices.ContainsFunc(c.Args, func(arg string) bool { return arg == "exec" || arg == "x" || arg == "dlx" })
	for _, p := range purposes {
		is, whole = is && !p.tools(job), whole || p.names(job)
	}
	return is, is && whole
}

// AreRivals reports whether two programs are package managers of which a project uses only one.
func AreRivals(a, b string) bool {
	return a != b && (isNodeManager(a) && isNodeManager(b) || isPythonManager(a) && isPythonManager(b))
}

// Serves reports whether one program's scripts can be what runs another program.
func Serves(runner, program string) bool {
	return isScriptRunner(runner) || isNodeManager(runner) && (isNodeManager(program) || program == "npx" || program == "bunx")
}
