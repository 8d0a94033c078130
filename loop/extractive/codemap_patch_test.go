package extractive_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/memory"
)

func patchOf(lines ...string) string {
	return "*** Begin Patch\n" + strings.Join(lines, "\n") + "\n*** End Patch"
}

// addsTwo is the first call of each made-up transcript.
var addsTwo = patchOf("*** Add File: a.go", "+package a", "*** Add File: b.go", "+package b")

func inCodex(kind, payload string) []string {
	return []string{
		`{"type":"session_meta","payload":{"id":"s","cwd":"/src/shop"}}`,
		fmt.Sprintf(`{"type":"response_item","payload":{"type":"custom_tool_call","call_id":"1","name":"apply_patch","input":%q}}`, addsTwo),
		fmt.Sprintf(`{"type":%q,"payload":%s}`, kind, payload),
	}
}

func codexPatch(lines ...string) []string {
	return inCodex("response_item", fmt.Sprintf(`{"type":"custom_tool_call","call_id":"2","name":"apply_patch","input":%q}`, patchOf(lines...)))
}

func codexEvent(change string) []string {
	return inCodex("event_msg", `{"type":"item_completed","item":{"type":"FileChange","id":"exec-2","changes":{"/src/shop/a.go":`+change+`}}}`)
}

func inCursor(tool, input string) []string {
	const call = `{"role":"assistant","message":{"content":[{"type":"tool_use","name":%q,"input":%s}]}}`
	return []string{fmt.Sprintf(call, "ApplyPatch", fmt.Sprintf("%q", addsTwo)), fmt.Sprintf(call, tool, input)}
}

func inMessages(tool, input string) []string {
	const call = `{"role":"assistant","content":[{"type":"tool_use","id":"t","name":%q,"input":%s}]}`
	return []string{fmt.Sprintf(call, "apply_patch", fmt.Sprintf(`{"input":%q}`, addsTwo)), fmt.Sprintf(call, tool, input)}
}

func TestCodeMapLosesWhatAToolDeletesOrMoves(t *testing.T) {
	deletes := patchOf("*** Delete File: a.go")
	for name, test := range map[string]struct {
		transcript []string
		want       string
	}{
		"a patch that deletes":        {codexPatch("*** Delete File: a.go"), "b.go"},
		"by the whole path":           {codexPatch("*** Delete File: /src/shop/a.go"), "b.go"},
		"among other changes":         {codexPatch("*** Delete File: a.go", "*** Add File: c.go", "+package c", "*** Delete File: b.go"), "c.go"},
		"a patch that moves":          {codexPatch("*** Update File: a.go", "*** Move to: c.go"), "b.go c.go"},
		"not one that writes it anew": {codexPatch("*** Delete File: a.go", "*** Add File: a.go", "+package z"), "a.go b.go"},
		"not one that deletes lines":  {codexPatch("*** Update File: a.go", "@@", "-package a"), "a.go b.go"},
		"not one that quotes a patch": {codexPatch("*** Update File: b.go", "+*** Delete File: a.go"), "a.go b.go"},
		"a script's deletion":         {codexEvent(`{"type":"delete","content":"package a"}`), "b.go"},
		"a script's move":             {codexEvent(`{"type":"update","move_path":"/src/shop/c.go"}`), "b.go c.go"},
		"a patch in a shell":          {inMessages("shell", fmt.Sprintf(`{"command":["apply_patch",%q]}`, deletes)), "b.go"},
		"opencode's patch":            {inMessages("patch", fmt.Sprintf(`{"patchText":%q}`, deletes)), "b.go"},
		"a delete tool":               {inMessages("delete_file", `{"target_file":"a.go"}`), "b.go"},
		"Cursor's delete tool":        {inCursor("Delete", `{"path":"a.go"}`), "b.go"},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "session.jsonl")
			require.NoError(t, os.WriteFile(path, []byte(strings.Join(test.transcript, "\n")+"\n"), 0o600))
			file, err := host.Formats().Read(t.Context(), path)
			require.NoError(t, err)
			listed := texts(history{file.Rows}.entries(t, memory.QueryCodeMap))
			assert.ElementsMatch(t, strings.Fields(test.want), strings.Fields(strings.ReplaceAll(strings.Join(listed, " "), "`", "")))
		})
	}
}

func TestTheTimelineHasWorkThatOnlyDeletes(t *testing.T) {
	deletes := edit("gateway.go")
	deletes[0].Removed = deletes[0].Paths
	listed := texts(one(deletes, agent("Removed the legacy payment gateway adapters.")).entries(t, memory.QueryTimeline))
	require.Len(t, listed, 1)
	assert.Contains(t, listed[0], "Removed the legacy payment gateway adapters")
}

func TestARuleOutlivesARefusedDeletionOfItsFile(t *testing.T) {
	const rule = "Always keep the tax rates in `rates.go`."
	check(t, memory.QueryRules, []scenario{
		{"deleted", one(user(rule), ran("rm rates.go", "")), nil},
		{"refused", one(user(rule), broke("rm rates.go", "The user doesn't want to proceed.")), []string{rule}},
	})
}
