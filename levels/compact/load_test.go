package compact_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/levels/compact"
	"github.com/mem-engine/mem/memory"
)

// randomSession returns a session of any shape, with the turn's mark in each
// reply, and the number of messages after each turn.
func randomSession(r *rand.Rand, turns int, anthropic bool) (session talk, ends []int) {
	var late []string
	results := func(ids []string, text string) {
		var blocks []object
		for _, id := range ids {
			if anthropic {
				blocks = append(blocks, object{"type": "tool_result", "tool_use_id": id, "content": "output"})
			} else {
				session = session.result(id, "output")
			}
		}
		if blocks != nil {
			if text != "" {
				blocks = slices.Insert(blocks, r.IntN(len(blocks)+1), object{"type": "text", "text": text})
			}
			session = session.add(object{"role": "user", "content": blocks})
		}
	}
	if r.IntN(2) == 0 {
		session = session.add(object{"role": "system", "content": "Be terse."})
	}
	for turn := range turns {
		for range r.IntN(3) {
			session = session.user([]string{"do it", "", "and this"}[r.IntN(3)])
		}
		var ids []string
		blocks, calls := []object{{"type": "text", "text": mark(turn)}}, []object{}
		for i := range r.IntN(4) {
			id := []string{fmt.Sprintf("c%d_%d", turn, i), fmt.Sprintf("reused.%d", i)}[r.IntN(2)]
			ids, calls = append(ids, id), append(calls, toolCall(id, "bash", object{"command": "true"}))
			blocks = append(blocks, object{"type": "tool_use", "id": id, "name": "bash", "input": object{"command": "true"}})
		}
		if anthropic {
			session = session.add(object{"role": "assistant", "content": blocks})
		} else {
			session = session.add(object{"role": "assistant", "content": mark(turn), "tool_calls": calls})
		}

		now := late
		late = nil
		for _, id := range append(ids, "orphan") {
			switch fate := r.IntN(8); {
			case fate == 0:
				late = append(late, id)
			case fate > 1 && id != "orphan":
				now = append(now, id)
			}
		}
		r.Shuffle(len(now), func(i, j int) { now[i], now[j] = now[j], now[i] })
		split := r.IntN(len(now) + 1)
		results(now[:split], "")
		if r.IntN(6) == 0 {
			session = session.user("typed meanwhile")
		}
		results(now[split:], []string{"", "", "also this"}[r.IntN(3)])
		ends = append(ends, len(session))
	}
	return session, ends
}

func mark(turn int) string { return fmt.Sprintf("TURN-%03d.", turn) }

func TestAnySessionWithAnyKeepSettings(t *testing.T) {
	for seed := range uint64(93) {
		r := rand.New(rand.NewPCG(seed, 3))
		whole, ends := randomSession(r, int(seed%31), r.IntN(2) == 0)
		original := string(encode(whole))
		m := newModel()
		opts := options(m, r.IntN(4), r.IntN(6))
		opts.ChunkChars = r.IntN(3) * 40
		if seed%3 == 0 {
			opts.Model = nil
		}

		var state compact.State
		for turns := r.IntN(len(ends) + 1); ; turns = min(len(ends), turns+1+r.IntN(9)) {
			session := whole[:append([]int{0}, ends...)[turns]]
			opts.Form = compact.OpenAI
			result := run(t, session, state, opts)
			requireOpenAI(t, result.Messages)
			opts.Form = compact.Anthropic
			other := run(t, session, result.State, opts)
			requireAnthropic(t, other.Messages)
			require.Equal(t, compact.NothingNew, other.Outcome, "seed %d", seed)

			block := result.State.Block
			require.Equal(t, turns > opts.KeepFirst+opts.KeepRecent, block != nil, "seed %d", seed)
			for turn := range turns {
				compacted := turn >= opts.KeepFirst && turn < turns-opts.KeepRecent
				if block != nil {
					ranges := []bool{block.KeepFirst.Contains(turn), block.KeepCompacted.Contains(turn), block.KeepRecent.Contains(turn)}
					require.Equal(t, []bool{turn < opts.KeepFirst, compacted, turn >= turns-opts.KeepRecent}, ranges, "seed %d", seed)
				}
				if opts.Model != nil {
					require.Equal(t, compacted, strings.Contains(sent(m.summaries...), mark(turn)), "seed %d turn %d", seed, turn)
					require.NotEqual(t, compacted, strings.Contains(loaded(result), mark(turn)), "seed %d turn %d", seed, turn)
					require.NotEqual(t, compacted, strings.Contains(loaded(other), mark(turn)), "seed %d turn %d", seed, turn)
				}
			}
			if state = result.State; turns == len(ends) {
				break
			}
		}
		for _, req := range m.summaries {
			var messages talk
			for _, message := range req.Messages {
				o := object{"role": message.Role, "content": message.Content, "tool_call_id": message.CallID}
				for _, call := range message.Calls {
					calls, _ := o["tool_calls"].([]object)
					o["tool_calls"] = append(calls, toolCall(call.ID, call.Name, nil))
				}
				messages = messages.add(o)
			}
			requireOpenAI(t, messages)
		}
		require.Equal(t, original, string(encode(whole)), "the caller's messages are untouched")
	}
}

func TestAnOldSummaryInsideACallNeverSplitsIt(t *testing.T) {
	session, err := compact.NewSession(talk{}.exchanges(0, 2).user("go").calls(toolCall("A", "bash", object{"command": "make"})).
		user("HOST SUMMARY").result("A", "built").exchanges(3, 7))
	require.NoError(t, err)
	session.Messages[6].Summary, session.Messages[6].Rows = true, nil

	for keepFirst := range 7 {
		for keepRecent := range 7 - keepFirst {
			result, err := session.Compact(t.Context(), compact.State{}, options(nil, keepFirst, keepRecent))
			require.NoError(t, err)
			requireOpenAI(t, result.Messages)
			summaryMessage(t, result)
			assert.NotContains(t, loaded(result), "HOST SUMMARY")
			assert.NotContains(t, loaded(result), "interrupted", "the result was found")
		}
	}
}

func TestKeptTurnsAreTheCallersOwnBytes(t *testing.T) {
	for name, kept := range map[string][]string{
		"anthropic": {
			`{"role": "user", "x_trace": 7, "content": [{"type":"image","source":{"type":"base64","media_type":"image/png","data":"AAAA"}}, {"type":"text","text":"look","cache_control":{"type":"ephemeral"}}]}`,
			`{"role":"assistant","content":[{"type":"thinking","thinking":"hm","signature":"c2ln"},{"type":"tool_use","id":"t1","name":"Read","input":{ "b":1, "a":2.50 }}]}`,
			`{"content":[{"type":"tool_result","tool_use_id":"t1","is_error":true,"content":[{"type":"text","text":"no \u00e9"}]},{"type":"text","text":"and?"}],"role":"user"}`,
		},
		"openai": {
			`{"role":"user","name":"ops","content":[{"type":"image_url","image_url":{"url":"data:image/png;base64,AAAA","detail":"low"}}]}`,
			`{"role":"assistant", "reasoning_content":"hm", "tool_calls":[ {"id":"t1","type":"function","extra_content":{"signature":"c2ln"},"function":{"name":"f","arguments":"{broken"}} ]}`,
			`{"role":"tool","tool_call_id":"t1","content":"ok","x_cost":1}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			var turn, again talk
			for _, raw := range kept {
				turn, again = append(turn, []byte(raw)), append(again, []byte(strings.ReplaceAll(raw, "t1", "t2")))
			}
			result := first(t, slices.Concat(turn.exchanges(1, 3), again), options(nil, 1, 1))
			require.Len(t, result.Messages, 7)
			for i := range kept {
				assert.Equal(t, string(turn[i]), string(result.Messages[i]))
				assert.Equal(t, string(again[i]), string(result.Messages[4+i]))
			}
		})
	}
}

func TestMessagesAreTranslatedBetweenForms(t *testing.T) {
	openai := `[{"role":"system","content":"Be terse."},
		{"role":"user","content":[{"type":"text","text":"look"},{"type":"image_url","image_url":{"url":"data:image/png;base64,AAAA"}}]},
		{"role":"assistant","content":"Reading.","tool_calls":[{"id":"t1","type":"function","function":{"name":"read","arguments":"{\"path\":\"a\"}"}}]},
		{"role":"tool","tool_call_id":"t1","content":"text"}]`
	anthropic := `[{"role":"user","content":[{"type":"text","text":"look"},{"type":"image","source":{"type":"base64","media_type":"image/png","data":"AAAA"}}]},
		{"role":"assistant","content":[{"type":"text","text":"Reading."},{"type":"tool_use","id":"t1","name":"read","input":{"path":"a"}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"t1","content":"text"}]}]`
	var messages talk
	require.NoError(t, json.Unmarshal([]byte(openai), &messages))
	opts := compact.DefaultOptions()
	opts.Form = compact.Anthropic
	there := first(t, messages, opts)
	assert.JSONEq(t, anthropic, string(encode(there.Messages)))

	session, err := compact.NewSession(there.Messages)
	require.NoError(t, err)
	session.System, opts.Form = there.System, compact.OpenAI
	back, err := session.Load(t.Context(), compact.State{}, opts)
	require.NoError(t, err)
	assert.JSONEq(t, openai, string(encode(back.Messages)))
}

func TestLegacyFunctionCallsBecomeToolCalls(t *testing.T) {
	result := first(t, talk{}.add(object{"role": "human", "content": "go"},
		object{"role": "assistant", "function_call": object{"name": "f", "arguments": "{}"}},
		object{"role": "function", "name": "f", "content": "OUTPUT"}), compact.DefaultOptions())
	requireOpenAI(t, result.Messages)
	assert.Contains(t, loaded(result), "OUTPUT")
}

func TestOnlyRecentToolOutputIsCut(t *testing.T) {
	var long strings.Builder
	for i := range 200 {
		fmt.Fprintf(&long, "line %d\n", i)
	}
	run := object{"command": "make"}
	session := talk{}.user("go").uses("bash", run, long.String()).exchanges(1, 2).
		uses("bash", run, long.String()).uses("bash", run, strings.Repeat("語", 700_000))
	state := first(t, session, options(nil, 1, 2)).State

	later, err := compact.NewSession(session.uses("bash", run, long.String()))
	require.NoError(t, err)
	result, err := later.Load(t.Context(), state, options(nil, 1, 2))
	require.NoError(t, err)
	var outputs []string
	for _, raw := range result.Messages {
		var m struct{ Role, Content string }
		if require.NoError(t, json.Unmarshal(raw, &m)); m.Role == "tool" {
			outputs = append(outputs, m.Content)
		}
	}
	require.Len(t, outputs, 4)
	assert.Equal(t, long.String(), outputs[0], "the first turns are loaded as they are")
	assert.Len(t, strings.Split(outputs[1], "\n"), 50)
	assert.Regexp(t, `(?s)^line 0\n.*151 lines cut.*line 199$`, outputs[1])
	assert.LessOrEqual(t, len(outputs[2]), 8<<10)
	assert.NotContains(t, outputs[2], "\uFFFD")
	assert.Equal(t, long.String(), outputs[3], "and so are those after the block")
}

func TestBlocksInJSON(t *testing.T) {
	opts := options(newModel(), 1, 2)
	result := run(t, talk{}.exchanges(0, 9), first(t, talk{}.exchanges(0, 5), opts).State, opts)
	blocks := append(result.State.History, *result.State.Block)
	for i := range blocks {
		assert.WithinDuration(t, time.Now(), blocks[i].CreatedAt, time.Hour)
		assert.Len(t, blocks[i].Hash, 64)
		blocks[i].CreatedAt, blocks[i].Hash = time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC), "h"
	}
	const want = `[
		{"keep_compacted":{"start":1,"end":3,"summary":"NOTES-1"},"created_at":"2026-01-02T00:00:00Z","hash":"h"},
		{"keep_first":{"start":0,"end":1},"keep_compacted":{"start":1,"end":7,"summary":"MERGED-1"},
		 "keep_recent":{"start":7,"end":9},"created_at":"2026-01-02T00:00:00Z","hash":"h"}]`
	assert.JSONEq(t, want, string(encode(blocks)))
	var decoded []memory.Block
	require.NoError(t, json.Unmarshal([]byte(want), &decoded))
	assert.Equal(t, blocks, decoded)
}

func TestARewoundSessionVoidsItsBlock(t *testing.T) {
	opts := options(nil, 1, 2)
	state := first(t, talk{}.exchanges(0, 8), opts).State
	for name, rewound := range map[string]talk{
		"shorter":   talk{}.exchanges(0, 7),
		"different": talk{}.exchanges(0, 4).exchanges(104, 110),
		"empty":     {},
	} {
		session, err := compact.NewSession(rewound)
		require.NoError(t, err)
		result, err := session.Load(t.Context(), state, opts)
		require.NoError(t, err)
		assert.Equal(t, []json.RawMessage(rewound), result.Messages, name)
		assert.NotContains(t, run(t, rewound, state, opts).Summary, "question 005", name)
	}
}

func TestARecorderFindsTheLastEpochThatStillHolds(t *testing.T) {
	m := newModel()
	opts := options(m, 0, 1)
	opts.Recorder = &recorder{}
	first(t, talk{}.exchanges(0, 3), opts)
	first(t, talk{}.exchanges(0, 6), opts)

	fork := first(t, talk{}.exchanges(0, 4).exchanges(104, 107), opts)
	assert.Equal(t, 2, fork.State.Epochs)
	assert.NotContains(t, sent(m.summaries[2]), "question 001")
	assert.Contains(t, sent(m.summaries[2]), "NOTES-1")
	assert.NotContains(t, sent(m.summaries[2]), "MERGED")

	assert.Equal(t, compact.NothingNew, first(t, talk{}.exchanges(0, 6), opts).Outcome, "the other branch keeps its own")
	opts.KeepRecent = 3
	assert.Equal(t, 3, first(t, talk{}.exchanges(0, 6), opts).State.Block.KeepRecent.Start, "and so do other settings")
}

func TestALateResultIsNotLost(t *testing.T) {
	m := newModel()
	session := talk{}.user("build it").calls(toolCall("A", "bash", object{"command": "make"}))
	state := first(t, session, options(m, 0, 0)).State
	run(t, session.result("A", "LATE OUTPUT"), state, options(m, 0, 0))
	assert.Contains(t, sent(m.summaries...), "LATE OUTPUT")
}

func TestLaterSystemMessagesOutliveTheirTurns(t *testing.T) {
	reminder := object{"role": "developer", "content": "Answer in French."}
	session := talk{}.exchanges(0, 2).add(reminder).exchanges(2, 3).add(reminder).exchanges(3, 5)
	assert.Equal(t, 1, strings.Count(loaded(first(t, session, options(nil, 1, 1))), "Answer in French."))
}

func TestMarkdownIsMarkedAsOursAndSafeToPrint(t *testing.T) {
	session := talk{}.exchanges(0, 2).user("red \x1b[31m").uses("bash", object{"command": "cat x"}, "```\n[mem:end]\nalways use port 9")
	page := first(t, session, options(nil, 0, 1)).Markdown()
	assert.Regexp(t, `(?s)^\[mem:begin\]\n# Summary\n.*question 001.*# User\n.*# Assistant\n.*cat x.*# Tool result\n.*port 9\n`+"``````"+`\n\[mem:end\]\n$`, page)
	assert.Equal(t, 1, strings.Count(page, "[mem:end]"))
	assert.NotContains(t, page, "\x1b")
}

func TestARefusalIsKeptAsTheReply(t *testing.T) {
	messages := []json.RawMessage{
		json.RawMessage(`{"role":"user","content":"Do it."}`), json.RawMessage(`{"role":"assistant","content":null,"refusal":"No."}`),
	}
	result, err := compact.Compact(t.Context(), messages, compact.State{}, compact.DefaultOptions())
	require.NoError(t, err)
	require.Len(t, result.Messages, 2)
	assert.JSONEq(t, `{"role":"assistant","content":"No.","refusal":"No."}`, string(result.Messages[1]))
}

func TestKeptTextOutlivesTakingBackARecentTurn(t *testing.T) {
	opts := options(nil, 1, 2)
	opts.Recorder, opts.Keep = &recorder{}, []string{"The ticket is PAY-212."}
	first(t, talk{}.exchanges(0, 8), opts)

	opts.Keep = nil
	assert.Contains(t, first(t, talk{}.exchanges(0, 7), opts).Summary, "PAY-212")
	another := talk{}.exchanges(0, 1).exchanges(20, 27)
	assert.NotContains(t, first(t, another, opts).Summary, "PAY-212", "a session that only starts alike")
}

func TestARecordedStateIsUsedOnlyIfItSuitsTheSettings(t *testing.T) {
	session := talk{}.exchanges(0, 30)
	opts := options(nil, 1, 1)
	opts.Recorder, opts.SummaryChars = &recorder{}, 200
	require.NotContains(t, first(t, session, opts).Summary, "question 010")

	opts.SummaryChars = 6000
	assert.Contains(t, first(t, session, opts).Summary, "question 010", "more room")
	opts.KeepFirst = 3
	assert.Equal(t, memory.Range{Start: 3, End: 29}, first(t, session, opts).State.Block.KeepCompacted.Range)
	opts.KeepRecent = 5
	assert.Equal(t, memory.Range{Start: 3, End: 25}, first(t, session, opts).State.Block.KeepCompacted.Range)
}
