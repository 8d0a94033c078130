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
		"tools.a(String.raw`\\d+`)":                                                         `a "\\d+"`,
		`await Promise.all([tools.a("1"), tools.b("2")])`:                                   `a "1" b "2"`,
		`const all = ["1", "2"]; await Promise.all(all.map(async (cmd) => tools.a({cmd})))`: `a {"cmd":"1"} a {"cmd":"2"}`,
		`for (const job of [{c: "1"}, {c: "2"}]) await tools.a({cmd: job.c})`:               `a {"cmd":"1"} a {"cmd":"2"}`,
		"// tools.a('no')\ntext(\"tools.b('no')\"); /* tools.c('no') */":                    ``,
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
