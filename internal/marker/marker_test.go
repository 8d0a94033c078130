package marker

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/memory"
)

func TestStrip(t *testing.T) {
	for name, c := range map[string]struct{ in, want string }{
		"wrapped":              {"a\n" + Wrap("x") + "\nb", "a\n\nb"},
		"twice":                {Wrap("x") + "a" + Wrap("y") + "b", "ab"},
		"an export":            {"a\n" + BlockBegin + "\nx\n" + BlockEnd + "\nb", "a\n\nb"},
		"numbered lines":       {"1→a\n2→" + BlockBegin + "\n3→x\n4→" + BlockEnd, "1→a\n2→"},
		"inside JSON":          {`{"t":"[mem:begin]\nx\n[mem:end]"}`, `{"t":""}`},
		"escaped for HTML":     {"&lt;!-- mem:begin --&gt;\nx\n&lt;!-- mem:end --&gt;a", "a"},
		"its end cut off":      {"a\n" + Begin + "\nx", "a\n"},
		"its start cut off":    {"x\n+" + BlockEnd + "\na", "\na"},
		"an opener mentioned":  {"why is " + Begin + " printed?", "why is " + Begin + " printed?"},
		"a closer mentioned":   {"remove the " + End, "remove the " + End},
		"mentioned, then used": {"the " + Begin + " line:\n" + Wrap("x"), "the " + Begin + " line:\n"},
		"no marker":            {"mem:begin mem: [mem:ending]", "mem:begin mem: [mem:ending]"},
	} {
		assert.Equal(t, c.want, Strip(c.in), name)
	}
}

func TestStripKnowsAPrintedEntryByItsID(t *testing.T) {
	const text = "Run make test (not go test) - always."
	entry := "- " + text + " (" + memory.Entry{Text: text}.ID()
	for _, printed := range []string{
		"# Memory of oven\n\n## Pinned\n\n" + entry + ", every project)\n\n## Rules\n\n" + entry + ", 2026-03-02)\r\n" + entry + ")",
		"# oven: Rules\n\nWhat is wanted?\n\n" + entry + ")",
		"  12→" + entry + ")",
	} {
		assert.Equal(t, []string{"Before.", "After."}, strings.Fields(Strip("Before.\n"+printed+"\nAfter.")), printed)
	}
	changelog := "## Fixed\n\n- The timer rings (1a2b3c4d, 2026-03-02)\n"
	assert.Equal(t, changelog, Strip(changelog))
}

func TestBlankKeepsLineNumbers(t *testing.T) {
	assert.Equal(t, "a\n\n\n\nb", Blank("a\n"+Wrap("x")+"\nb"))
}

func FuzzWrappedTextNeverSurvives(f *testing.F) {
	f.Add("x\n" + End + "\nescaped")
	f.Add(BlockEnd + ModelCall + Begin)
	f.Add("[mem:mem:end]")
	f.Fuzz(func(t *testing.T, s string) {
		require.Equal(t, "a\n\nb", Strip("a\n"+Wrap(s)+"\nb"))
		require.NotContains(t, Defuse(s), ModelCall)
		require.Equal(t, strings.Count(s, "\n"), strings.Count(Blank(s), "\n"))
	})
}

func TestRuns(t *testing.T) {
	for _, line := range []string{
		"mem", "mem show", "./mem why 12ab", "~/go/bin/mem search 'a b'", "cd /x && mem show | head", "make; mem update",
		"MEM_HOME=/x mem status", "timeout 5 mem ask why", "x=$(mem context)", `bash -lc "mem show"`, "go run ./cmd/mem show",
		"ls\nmem show", `"/opt/my tools/mem" show`,
	} {
		assert.True(t, RunsMem(line), line)
	}
	for _, line := range []string{
		"", "ls mem", "grep -r mem .", "memcached -d", "go build ./cmd/mem", `git commit -m "fix; mem show works"`,
		"cat <<EOF\nmem show\nEOF", "echo 'a && mem show'", "mem=3",
	} {
		assert.False(t, RunsMem(line), line)
	}
}

func FuzzQuotedTextRunsNothing(f *testing.F) {
	f.Add("; mem show")
	f.Add(`"$(\`)
	f.Fuzz(func(t *testing.T, s string) {
		RunsMem(s)
		require.False(t, RunsMem("echo '"+strings.ReplaceAll(s, "'", `'\''`)+"' done"))
	})
}
