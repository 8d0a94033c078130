package host

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestScriptCalls(t *testing.T) {
	for source, want := range map[string]string{
		`text(await tools.a({"cmd": "x \"y\"\n\u00e9", n: 5, on: true,}))`:             `a {"cmd":"x \"y\"\né","n":5,"on":true}`,
		"const dir = 'src'; const r = await tools.a({cmd: `ls ${dir}/${other}`, dir})": `a {"cmd":"ls src/${other}","dir":"src"}`,
		`const p = ["one", 'it\'s'].join("\n") + "!"; tools.a(p); tools.b()`:           `a "one\nit's!" b {}`,
		"tools.a(String.raw`\\d+`)":                                                                         `a "\\d+"`,
		`await Promise.all([tools.a("1"), tools.b("2")])`:                                                   `a "1" b "2"`,
		`const all = ["1", "2"]; await Promise.all(all.map(async (cmd) => tools.a({cmd})))`:                 `a {"cmd":"1"} a {"cmd":"2"}`,
		`for (const job of [{c: "1"}, {c: "2"}]) await tools.a({cmd: job.c})`:                               `a {"cmd":"1"} a {"cmd":"2"}`,
		`tools["a"]({cmd: "x", yield_time_ms: 30 * 1000, workdir: join(a, "b"), max_output_tokens: 8_000})`: `a {"cmd":"x"}`,
		`const run = async (cmd, n) => text(await tools.a({cmd})); await run("1"); await run("2")`:          `a {"cmd":"1"} a {"cmd":"2"}`,
		`async function run(c) { return tools.a({cmd: c}) } const r = (await tools.b("0")); run("1")`:       `a {"cmd":"1"} b "0"`,
		"// tools.a('no')\ntext(\"tools.b('no')\"); /* tools.c('no') */":                                    ``,
	} {
		calls, understood := scriptCalls(source)
		var got []string
		for _, call := range calls {
			got = append(got, call.tool+" "+string(asJSON(call.input)))
		}
		assert.True(t, understood, source)
		assert.Equal(t, want, strings.Join(got, " "), source)
	}
	for _, source := range []string{`tools.a(pick())`, `tools.a({cmd: `, `tools.a({cmd: "x" + n})`, `tools.a(` + strings.Repeat("[", 1000)} {
		_, understood := scriptCalls(source)
		assert.False(t, understood, source)
	}
}

func TestAScriptsKnownCallsCountBesideAnUnknownOne(t *testing.T) {
	const source = `await tools.exec_command({cmd: pick()}); await tools.exec_command({cmd: "make"})`
	assert.Equal(t, []string{"2 call/run: make", "2 call: " + source, "2 result: built"}, brief(read(t,
		`{"type":"response_item","payload":{"type":"custom_tool_call","name":"exec","call_id":"c","input":`+quote(source)+`}}`,
		`{"type":"response_item","payload":{"type":"custom_tool_call_output","call_id":"c","output":"Script completed\nOutput:\nbuilt"}}`).Rows))
}

func TestOpencodesNestedCallsCountLikeDirectOnes(t *testing.T) {
	assert.Equal(t, []string{"1 call: code: x", "1 result: Done.", "1 call: id: 7", "1 result failed: (no output)"}, brief(read(t,
		`{"info":{"id":"s"},"messages":[{"info":{"role":"assistant"},"parts":[{"type":"tool","tool":"execute","callID":"t","state":{"status":"completed",`+
			`"input":{"code":"x"},"output":"Done.","metadata":{"toolCalls":[{"tool":"mem.show","status":"completed"},{"tool":"tracker.issue","status":"error","input":{"id":7}}]}}}]}]}`).Rows))
}

func TestPisNestedCallsCountLikeDirectOnes(t *testing.T) {
	assert.Equal(t, []string{"1 result: Done.", "1 call/run: make", "1 result/run failed: no rule", "1 call/edit: a.go\nb"}, brief(read(t,
		`{"type":"message","message":{"role":"toolResult","toolCallId":"s","content":"Done.","nestedCalls":{"calls":[`+
			`{"id":"s/1","name":"bash","arguments":{"command":"make"},"status":"error","error":"no rule"},`+
			`{"id":"s/2","name":"write","arguments":{"path":"a.go","content":"b"},"status":"ok"}]}}}`).Rows))
}

func FuzzScriptCalls(f *testing.F) {
	f.Add("const a = ['x', {b: `${a}`}]; for (const c of a) await tools.d({c, e: a.join('+') + 'f'})")
	f.Fuzz(func(t *testing.T, source string) {
		calls, _ := scriptCalls(source)
		assert.LessOrEqual(t, len(calls), 2*maxScriptCalls)
	})
}
