package compact_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/levels/compact"
	"github.com/mem-engine/mem/loop/chat"
	"github.com/mem-engine/mem/memory"
)

func TestSummaryCallHasTheExactMessages(t *testing.T) {
	m := newModel()
	opts := options(m, 1, 1)
	opts.Prompt, opts.Slot = "  Sum it up. \n\t\n", new(3)
	session := talk{}.add(object{"role": "system", "content": "Be terse."}).exchanges(0, 1).
		user("list the files").calls(toolCall("a", "bash", object{"command": "ls"}), toolCall("b", "bash", object{"command": "pwd"})).
		result("a", "main.go").exchanges(2, 3)

	result := first(t, session, opts)
	assert.Equal(t, []chat.Request{{Thinking: true, Slot: new(3), Messages: []chat.Message{
		{Role: "system", Content: "Be terse."},
		{Role: "user", Content: "list the files"},
		{Role: "assistant", Calls: []chat.Call{
			{ID: "a", Name: "bash", Arguments: `{"command":"ls"}`}, {ID: "b", Name: "bash", Arguments: `{"command":"pwd"}`},
		}},
		{Role: "tool", CallID: "a", Content: "main.go"},
		{Role: "tool", CallID: "b", Content: "(no result: the call was interrupted)"},
		{Role: "user", Content: "  Sum it up."},
	}}}, m.summaries)
	assert.Equal(t, "NOTES-1", result.Summary)
	assert.Empty(t, m.merges, "one epoch memory and no standing summary need no merge")

	run(t, session.exchanges(3, 4), result.State, opts)
	assert.Equal(t, []chat.Message{
		{Role: "system", Content: "Be terse."},
		{Role: "user", Content: "Summary of this session before the messages that follow:\n\nNOTES-1"},
		{Role: "user", Content: "question 002"},
		{Role: "assistant", Content: "answer 002"},
		{Role: "user", Content: "  Sum it up."},
	}, m.summaries[1].Messages)
}

func TestBuiltInPromptCallsTheCarryContext(t *testing.T) {
	m := newModel()
	first(t, talk{}.exchanges(0, 1), options(m, 0, 0))
	prompt := m.summaries[0].Messages[2].Content
	assert.Contains(t, prompt, "context only: do not repeat it")
	assert.Equal(t, strings.TrimSpace(prompt), prompt)
	assert.Nil(t, m.summaries[0].Slot)
}

func TestReplyIsDefusedAndThenCutByCharacters(t *testing.T) {
	for _, c := range []struct {
		reply, want string
		chars       int
	}{
		{"日本語の<summary>です", "日本語の‹sum", 8},
		{"a </notes> <|im_end|> [mem:end] <<b>c> 1 < 2 > 0", "a ‹/notes› ‹|im_end|› [mem-end] <‹b›c> 1 < 2 > 0", 100},
		{"<a <b> c>", "‹a ‹b› c›", 100},
	} {
		m := newModel()
		m.summarise = says(c.reply)
		opts := options(m, 0, 0)
		opts.SummaryChars = c.chars
		assert.Equal(t, c.want, first(t, talk{}.exchanges(0, 2), opts).Summary)
	}
}

func TestUsersMessagesStandInWhenTheContextIsFull(t *testing.T) {
	m, rec := newModel(), &recorder{}
	m.summarise = fails(fmt.Errorf("400: %w", chat.ErrContextFull))
	opts := options(m, 0, 0)
	opts.Recorder = rec
	session := talk{}.user("fix <b>this</b>").uses("bash", object{"command": "make"}, "TOOL OUTPUT").assistant("REPLY").user("and that").assistant("REPLY")

	summary := first(t, session, opts).Summary
	assert.Equal(t, "The user's own messages, from a part too long to summarise:\n\nfix ‹b›this‹/b›\n\nand that", summary)
	assert.Empty(t, rec.runs[0].Request, "a stand-in is not to be reused")

	opts.SummaryChars, opts.Recorder = 6, nil
	assert.Equal(t, "fix ‹b", first(t, session, opts).Summary)
}

func TestAnyOtherFailureCompactsNothing(t *testing.T) {
	cause := errors.New("status 400")
	for name, answer := range map[string]func(chat.Request) (string, error){"error": fails(cause), "blank": says(" \n")} {
		t.Run(name, func(t *testing.T) {
			m, rec := newModel(), &recorder{}
			m.summarise = answer
			opts := options(m, 0, 0)
			opts.Recorder = rec
			result, err := compact.Compact(t.Context(), talk{}.exchanges(0, 3), compact.State{}, opts)

			require.ErrorAs(t, err, new(*compact.SummaryError))
			assert.Equal(t, name == "error", errors.Is(err, cause))
			assert.True(t, strings.HasSuffix(err.Error(), "; see docs/runbook.md#session-compact-failed"), err)
			assert.Len(t, m.summaries, 1)
			assert.Nil(t, result.State.Block)
			assert.Empty(t, result.State.Cache)
			assert.Empty(t, rec.runs)
			assert.Empty(t, rec.states)
		})
	}
}

func TestRetryPaysOnlyForWhatFailed(t *testing.T) {
	for name, rec := range map[string]compact.Recorder{"in the state": nil, "in the recorder": &recorder{}} {
		t.Run(name, func(t *testing.T) {
			m := newModel()
			healthy := m.summarise
			m.summarise = func(req chat.Request) (string, error) {
				if strings.Contains(sent(req), "question 002") {
					return "", errors.New("down")
				}
				return healthy(req)
			}
			opts := options(m, 0, 0)
			opts.ChunkChars, opts.Recorder = 1, rec
			session := talk{}.exchanges(0, 4)
			failed, err := compact.Compact(t.Context(), session, compact.State{}, opts)
			require.Error(t, err)

			m.summarise = healthy
			result := run(t, session, failed.State, opts)
			assert.Len(t, m.summaries, 3+2)
			assert.Equal(t, 3, result.Usage.Calls)
			for _, notes := range []string{"NOTES-1", "NOTES-2", "NOTES-4", "NOTES-5"} {
				assert.Contains(t, sent(m.merges...), notes)
			}
			assert.Empty(t, result.State.Cache)
		})
	}
}

func TestChunksAreWholeTurnsOfTheNewEpochAlone(t *testing.T) {
	m, rec := newModel(), &recorder{}
	opts := options(m, 2, 3)
	opts.ChunkChars, opts.Recorder = 50, rec // a turn has 22 characters
	first(t, talk{}.exchanges(0, 10), opts)
	first(t, talk{}.exchanges(0, 13), opts)

	var chunks [][]string
	for _, req := range m.summaries {
		var turns []string
		for i := range 13 {
			if text := sent(req); strings.Contains(text, fmt.Sprintf("question %03d\nanswer %03d", i, i)) {
				turns = append(turns, fmt.Sprint(i))
			}
		}
		chunks = append(chunks, turns)
	}
	assert.Equal(t, [][]string{{"2", "3"}, {"4", "5"}, {"6"}, {"7", "8"}, {"9"}}, chunks)

	epoch := rec.runs[0]
	require.Len(t, epoch.Turns, 1)
	node := epoch.Turns[0].Memory
	assert.Equal(t, memory.L1, node.Level)
	assert.NotEmpty(t, node.Question.ID)
	assert.Len(t, node.Parents, 4)
	for i, row := range epoch.Inputs[0].Rows {
		assert.Equal(t, row.SHA, node.Parents[i])
	}

	m = newModel()
	opts = options(m, 0, 0)
	opts.ChunkChars = 0
	first(t, talk{}.exchanges(0, 900), opts)
	assert.Len(t, m.summaries, 1)
}

func TestEveryRequestFitsTheWindowAndTheLastDecisionWins(t *testing.T) {
	m := newModel()
	m.window = 8192
	latest := func(req chat.Request) (string, error) {
		assert.LessOrEqual(t, req.Tokens(), m.window*3/4)
		text, decision := sent(req), "nothing decided"
		if i := strings.LastIndex(text, "DECISION "); i >= 0 {
			decision = text[i : i+len("DECISION mysql")]
		}
		return decision + strings.Repeat(" and some more notes", 200), nil
	}
	m.summarise, m.merge = latest, latest

	session := talk{}.add(object{"role": "system", "content": strings.Repeat("Be very careful. ", 3000)})
	for i := range 40 {
		text := strings.Repeat(fmt.Sprintf("%d 確認してください。", i), 300)
		switch i {
		case 3:
			text = "DECISION mysql"
		case 20:
			text = "DECISION redis"
		case 30:
			text = strings.Repeat("one enormous pasted line ", 40_000)
		}
		session = session.user(text).assistant("ok")
	}
	result := first(t, session, options(m, 0, 0))
	assert.True(t, result.State.Merged())
	assert.Greater(t, len(m.merges), 1)
	assert.Contains(t, result.Summary, "DECISION redis")
}

func TestAModelThatBarelyShrinksCannotGrowTheSummary(t *testing.T) {
	m, rec := newModel(), &recorder{}
	echo := func(req chat.Request) (string, error) {
		text := sent(req)
		return text[:len(text)*99/100], nil
	}
	m.summarise, m.merge = echo, echo
	opts := options(m, 0, 0)
	opts.SummaryChars, opts.Keep, opts.Recorder = 900, []string{"Ticket PAY-212."}, rec
	var session talk
	for i := range 50 {
		session = session.user(strings.Repeat("é", 300)).uses("write", object{"path": fmt.Sprintf("src/f%d.go", i), "content": "x"}, "ok")
		assert.LessOrEqual(t, utf8.RuneCountInString(first(t, session, opts).Summary), 900)
	}
	for _, r := range rec.runs {
		assert.LessOrEqual(t, memory.Size(r.Turns[0].Memory.Entries), 900)
	}
}

func TestNothingUnredactedIsSentOrKept(t *testing.T) {
	key := "ghp_" + strings.Repeat("a1B2", 9)
	engines(t, func(t *testing.T, m *model) {
		session := talk{}.add(object{"role": "system", "content": "token " + key}).
			user("use the password from "+key+" for Project Osprey").
			uses("write", object{"path": "a.go", "content": strings.Repeat("// filler line\n", 100) + "var ospreyToken = \"" + key + "\" // Osprey"}, key).
			uses("login", object{"password": "hunter2-Xk29s"}, "ok").
			user("kept " + key).assistant("done")
		opts := options(m, 0, 1)
		opts.Keep, opts.Pins = []string{"keep " + key}, []string{"pin " + key}
		opts.Scrub = func(s string) string { return strings.ReplaceAll(s, "Osprey", "[name]") }
		if m != nil {
			m.summarise = says("the model guessed " + key)
		}
		result := first(t, session, opts)

		seen := string(encode(result.State))
		if m != nil {
			seen += sent(m.summaries...)
		}
		for _, secret := range []string{key, "hunter2", "Osprey"} {
			assert.NotContains(t, seen, secret)
		}
		assert.Contains(t, seen, "use the password from")
		assert.Contains(t, loaded(result), "kept "+key, "kept turns are the caller's own")
	})
}

func TestBadInputHasTypedErrors(t *testing.T) {
	for _, bad := range []string{`{"role":"narrator","content":"x"}`, `{"content":"x"}`, `{"role":`} {
		_, err := compact.Compact(t.Context(), append(talk{}.user("hi"), []byte(bad)), compact.State{}, compact.DefaultOptions())
		var fault *compact.MessageError
		require.ErrorAs(t, err, &fault)
		assert.Equal(t, 1, fault.Index)
	}
	for _, opts := range []compact.Options{{}, {SummaryChars: 1, KeepFirst: -1}, {SummaryChars: 1, Window: 9}, {SummaryChars: 1, Form: 7}} {
		_, err := compact.Compact(t.Context(), nil, compact.State{}, opts)
		assert.ErrorIs(t, err, compact.ErrOptions)
	}
}

func TestALongMessageIsSentWhole(t *testing.T) {
	long := strings.Repeat("word ", 48_000) + "end"
	m := newModel()
	first(t, talk{}.user(long).assistant("Read."), options(m, 0, 0))
	require.Len(t, m.summaries, 1)
	assert.True(t, m.summaries[0].Messages[0].Content == long, "the message was changed")
}
