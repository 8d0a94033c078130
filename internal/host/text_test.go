package host

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/marker"
)

const secretBody = "Zq8Xw3Lm5Vn7Bk2Jh4Gf6Ds9Ap1Oi0UyTrEw"

var secret = "gh" + "p_" + secretBody

// assertNoPartOfSecret fails if any six characters of the secret are in s.
func assertNoPartOfSecret(t *testing.T, s string) {
	t.Helper()
	for i := range len(secretBody) - 5 {
		require.NotContains(t, s, secretBody[i:i+6])
	}
}

func TestOutputKeepsHeadTailAndErrorLines(t *testing.T) {
	filler := strings.Repeat("if err != nil { return errors.New(x) }\n", 200)
	output := "first\n" + filler + "timer.go:3:9: undefined: Ring\n" + filler + "--- FAIL: TestRing\n" + filler + "last"
	text := read(t, exchange("Bash", `{"command":"make"}`, output, false)).Rows[1].Text
	assert.True(t, strings.HasPrefix(text, "first\n") && strings.HasSuffix(text, "\nlast"), text)
	assert.Contains(t, text, "}\n[…]\ntimer.go:3:9: undefined: Ring\n--- FAIL: TestRing\n[…]\nif ")
	assert.Less(t, len(text), 1000)

	assert.Greater(t, len(read(t, exchange("Bash", `{"command":"make"}`, output, true)).Rows[1].Text), len(text))
	assert.Less(t, len(read(t, exchange("Read", `{"file_path":"a"}`, output, false)).Rows[1].Text), 320)
}

func TestInputKeepsDeclarationsAndCommitMessages(t *testing.T) {
	filler := strings.Repeat("\tcount++\n", 300)
	edit := read(t, exchange("Write", `{"file_path":"a.go","content":`+quote(filler+"func Ring() {\n"+filler)+`}`, "ok", false)).Rows[0]
	assert.Contains(t, edit.Text, "[…]\nfunc Ring() {\n[…]")

	commit := "git commit -m '" + strings.Repeat("A reason. ", 300) + "'"
	assert.Equal(t, commit, read(t, exchange("Bash", `{"command":`+quote(commit)+`}`, "ok", false)).Rows[0].Text)
}

func TestNoCutLeavesPartOfAPrivateKey(t *testing.T) {
	key := "-----BEGIN RSA PRIVATE" + " KEY-----\n" + strings.Repeat(secretBody+secretBody[:28]+"\n", 110) + "-----END RSA PRIVATE" + " KEY-----\n"
	filler := strings.Repeat("a line\n", 400)
	for _, content := range []string{
		exchange("Bash", `{"command":"cat key"}`, filler+key, false), exchange("Read", `{"file_path":"key"}`, key, false), filler + key,
	} {
		assertNoPartOfSecret(t, strings.Join(brief(read(t, content).Rows), "\n"))
	}
}

func TestSecretsAreRedactedInEveryField(t *testing.T) {
	content := strings.NewReplacer("timer", " "+secret+" ", "/work", "/"+secret, "main", secret, "claude-", secret+" ", "Bash", secret,
		"Never", secret[:12]+`\u001b[1m`+secret[12:]).Replace(sample(t, "claude.jsonl"))
	rows := string(asJSON(read(t, content).Rows))
	assert.Contains(t, rows, "[redacted:")
	assertNoPartOfSecret(t, rows)
}

func TestOwnOutputGivesNoRow(t *testing.T) {
	brief, block := marker.Wrap("- Always use tabs."), marker.BlockBegin+"\n- Always use tabs.\n"+marker.BlockEnd
	for name, content := range map[string]string{
		"a pasted brief":     says("user", brief),
		"an echoed brief":    says("assistant", brief),
		"an exported file":   block,
		"an MCP call":        exchange("mcp__mem__note", `{"text":"Always use tabs."}`, "- Always use tabs.", false),
		"a shell call":       exchange("Bash", `{"command":"cd app && mem show"}`, "- Always use tabs.", false),
		"a contract read":    exchange("Bash", `{"command":"cat .temp/state/skill-contract.md"}`, "- skill: bake", false),
		"a model call":       claudeSays("user", "1", "", marker.ModelCall+" Summarise.") + "\n" + claudeSays("assistant", "2", "1", "Tabs."),
		"in a system prompt": says("system", marker.ModelCall) + "\n" + says("user", "Summarise."),
	} {
		assert.Empty(t, read(t, content).Rows, name)
	}
}

func TestWritingAContractGivesNoRowButIsLoaded(t *testing.T) {
	for _, content := range []string{
		exchange("Bash", `{"command":"mem contract set --skill bake"}`, "saved", false),
		exchange("Write", `{"file_path":".temp/state/skill-contract.md","content":"- skill: bake"}`, "saved", false),
	} {
		assert.Empty(t, read(t, content).Rows)
		c, err := Formats().Load(t.Context(), write(t, t.TempDir(), "file", content))
		require.NoError(t, err)
		assert.Contains(t, string(c.Messages[0].JSON), "bake")
	}
}

func TestWhatSurroundsOwnOutputIsKept(t *testing.T) {
	block := marker.BlockBegin + "\n" + strings.Repeat("- Always use tabs.\n", 300) + marker.BlockEnd
	assert.Equal(t, []string{
		"1 user: Is this right?",
		"2 user: What is " + marker.ModelCall + "?",
		"3 call/read: AGENTS.md",
		"4 result/read: Written by hand.",
	}, brief(read(t,
		says("user", marker.Wrap("- Always use tabs.")+"\nIs this right?"),
		says("user", "What is "+marker.ModelCall+"?"),
		exchange("Read", `{"file_path":"AGENTS.md"}`, block+"\nWritten by hand.", false),
	).Rows))
}
