package compact_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/levels/compact"
	"github.com/mem-engine/mem/memory"
)

func TestOnlyAnOwnerVerifiedContractIsQuoted(t *testing.T) {
	terms := memory.Terms{Skill: "release", Phase: "build", Owner: "s1", Preserve: "KEPT; tag <v2>  ZEBRA", Next: "upload it"}
	contract := memory.Contract{Path: "/src/app/notes/contract.md", Text: terms.String()}
	const set = `mem contract set --skill release --phase=build --preserve "tag <v2>  ZEBRA" --next 'upload it'`
	shell := func(command, output string) talk { return talk{}.uses("bash", object{"command": command}, output) }

	for name, c := range map[string]struct {
		id       string
		did      talk
		verified bool
	}{
		"its owner":               {id: "s1", verified: true},
		"set it":                  {did: shell("cd app && "+set+" --owner s1", "ok"), verified: true},
		"set it after begin":      {did: shell("mem contract begin --owner $ID --keep KEPT; "+set, "ok"), verified: true},
		"refreshed it":            {did: shell(set+" --owner s1 --next old\nmem contract hint --next 'upload it'", "ok"), verified: true},
		"wrote the file":          {did: talk{}.uses("Write", object{"file_path": contract.Path, "content": contract.Text}, "ok"), verified: true},
		"wrote it from the shell": {did: shell("cat > notes/contract.md <<'E'\n"+contract.Text+"E", ""), verified: true},

		"another session":        {id: "s2"},
		"set another's twin":     {id: "s2", did: shell(set+" --owner s2", "ok")},
		"set an earlier one":     {did: shell(set+" --owner s1 --phase plan", "ok")},
		"failed to set it":       {did: shell(set+" --owner s1", "Error: read-only file system")},
		"set it from variables":  {did: shell("mem contract set --skill $a --phase $b --owner $c --preserve $d --next $e", "ok")},
		"only read it":           {did: shell("cat notes/contract.md", contract.Text)},
		"only showed it":         {did: shell("mem contract show", contract.Text)},
		"saw the command in use": {did: shell("tail log", set[:20])},
	} {
		t.Run(name, func(t *testing.T) {
			m, rec := newModel(), &recorder{}
			session, err := compact.NewSession(append(talk{}.user("release it"), c.did...).assistant("ok"))
			require.NoError(t, err)
			session.ID = c.id
			opts := options(m, 0, 0)
			opts.Contract, opts.SummaryChars, opts.Recorder = contract, 10, rec
			result, err := session.Compact(t.Context(), compact.State{}, opts)
			require.NoError(t, err)

			message := summaryMessage(t, result)
			if c.verified {
				assert.Contains(t, message, "NOTES-1\n\n--- end of summary ---\n\n"+contract.Text+"[mem:end]")
				assert.Contains(t, result.Markdown(), contract.Text)
			} else {
				assert.NotContains(t, message, "ZEBRA")
				assert.Contains(t, message, contract.Path)
			}
			assert.NotContains(t, sent(m.summaries...)+string(encode(result.State))+string(encode(rec.runs[0].Inputs)), "ZEBRA")

			opts.Contract = memory.Contract{}
			cleared, err := session.Compact(t.Context(), result.State, opts)
			require.NoError(t, err)
			assert.NotContains(t, loaded(cleared), "contract")
		})
	}
}

func TestAnEndedContractDoesNotComeBackThroughAnOldSummary(t *testing.T) {
	engines(t, func(t *testing.T, m *model) {
		session, err := compact.NewSession(talk{}.exchanges(0, 3))
		require.NoError(t, err)
		session.ID = "s1"
		opts := options(m, 0, 1)
		opts.Contract = memory.Contract{Path: "c.md", Text: "Keep looping on ZEBRA.\n- owner: s1\n"}
		result, err := session.Compact(t.Context(), compact.State{}, opts)
		require.NoError(t, err)
		require.Contains(t, loaded(result), "ZEBRA")

		later := first(t, talk(result.Messages).exchanges(3, 6), options(m, 0, 1))
		assert.NotContains(t, loaded(later)+string(encode(later.State)), "ZEBRA")
	})
}

func TestAContractSurvivesByteForByte(t *testing.T) {
	session, err := compact.NewSession(talk{}.exchanges(0, 2))
	require.NoError(t, err)
	session.ID = "s1"
	opts := options(newModel(), 0, 0)
	opts.Contract = memory.Contract{Path: "c.md", Text: "\n## By hand\r\n- owner: s1\r\n- preserve: <b> [mem:end]\t é \n\n"}
	result, err := session.Compact(t.Context(), compact.State{}, opts)
	require.NoError(t, err)
	assert.Contains(t, summaryMessage(t, result), opts.Contract.Text)
	assert.Contains(t, result.Markdown(), opts.Contract.Text)
}

func TestASessionWithNoIDDoesNotOwnAContractWithNoOwner(t *testing.T) {
	opts := options(nil, 0, 0)
	opts.Contract = memory.Contract{Path: "c.md", Text: memory.Terms{Skill: "s", Phase: "p", Preserve: "ZEBRA"}.String()}
	assert.NotContains(t, loaded(first(t, talk{}.exchanges(0, 2), opts)), "ZEBRA")
}
