package shell

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParse(t *testing.T) {
	for line, want := range map[string][]string{
		"make test 2>&1 | tail -5":                {"make test"},
		"timeout 60 env A=1 make > out.log; ls":   {"A=1 make", "ls"},
		`grep "a && b" x || echo 'it; failed'`:    {`grep "a && b" x`, `echo 'it; failed'`},
		"go build \\\n  ./... # and test":         {"go build ./..."},
		`bash -lc "make lint && make test"`:       {"make lint", "make test"},
		"cat <<'EOF' > x\nmake oops\nEOF\nmake a": {"cat", "make a"},
		"(cd web && npm test) &":                  {"npm test"},
		`echo "unclosed`:                          {`echo "unclosed`},
		"| && ;":                                  nil,
	} {
		var got []string
		for _, command := range Parse(line) {
			got = append(got, command.String())
		}
		assert.Equal(t, want, got, line)
	}
}

func TestParseKnowsWhoseFailureIsHidden(t *testing.T) {
	commands := Parse("make a; cd web && make b && make c | tail")
	require.Len(t, commands, 3)
	assert.Equal(t, []bool{true, false, true}, []bool{commands[0].Masked, commands[1].Masked, commands[2].Masked})
	assert.Equal(t, "web", commands[2].Dir)
}

func TestCommitMessage(t *testing.T) {
	for line, want := range map[string]string{
		`git commit -am "Say \"hi\""`:                                `Say "hi"`,
		`git -C web commit -m 'Subject' -m 'Body'`:                   "Subject\n\nBody",
		"git commit -m \"$(cat <<'EOF'\nIt's (so)\n\nBody\nEOF\n)\"": "It's (so)\n\nBody",
		"git commit -F - <<EOF\nSubject\nEOF":                        "Subject",
		`git log --grep "commit -m"`:                                 "",
		`echo git commit -m x`:                                       "",
	} {
		assert.Equal(t, want, Parse(line)[0].CommitMessage(), line)
	}
}

func TestShapeIgnoresTargetsAndVerbosity(t *testing.T) {
	shape := func(line string) string { return Parse(line)[0].Shape() }
	assert.Equal(t, shape("go test -tags=db ./..."), shape("go test -v -tags db ./store"))
	assert.Equal(t, shape("npm run lint"), shape("npm lint"))
	assert.NotEqual(t, shape("go test ./..."), shape("go test -race ./..."))
}

func TestExpansionIsThatOfTheTask(t *testing.T) {
	const output = "> shop@1.0.0 pretest\n> tsc\n\n> shop@1.0.0 test\n> mocha\n"
	assert.Equal(t, "mocha", Parse("npm test")[0].Expansion(output))
	assert.Empty(t, Parse("npm run check | tail")[0].Expansion("> tsc\n"))
}
