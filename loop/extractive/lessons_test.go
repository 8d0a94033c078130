package extractive_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/mem-engine/mem/memory"
)

const notesFolder = "/home/dev/.claude/projects/-src-shop/memory/"

func wrote(file, content string) step {
	return step{
		{Role: memory.RoleCall, Host: "claude", Action: memory.ActionEdit, CallID: file, Paths: []string{file}, Text: file + "\n" + content},
		{Role: memory.RoleResult, Host: "claude", Action: memory.ActionEdit, CallID: file, Text: "Saved."},
	}
}

func noteOf(kind, summary, body string) string {
	return "---\nname: A note\ndescription: " + summary + "\ntype: " + kind + "\n---\n\n" + body
}

func TestFeedbackThatAnAgentSaved(t *testing.T) {
	const (
		cents, decimals = "Prices are whole cents in every API response", "Prices are decimal strings on the wire"
		file            = notesFolder + "prices.md"
	)
	saved := wrote(file, noteOf("feedback", cents, "Floats lost a cent in March."))
	refused := wrote(file, noteOf("feedback", decimals, ""))
	refused[1].Failed = true
	delegated := wrote(file, noteOf("feedback", decimals, ""))
	delegated[0].Subagent, delegated[1].Subagent = true, true

	check(t, memory.QueryDecisions, []scenario{
		{"its summary", one(saved), []string{cents}},
		{"with its type nested and its summary quoted", one(wrote(file,
			"---\ndescription: \"Never print \\\"done\\\" before the tests pass\"\nmetadata:\n  type: feedback\n---\n")), []string{`Never print "done" before the tests pass`}},
		{"on Windows", one(wrote(`C:\Users\dev\.claude\projects\C--shop\memory\prices.md`, noteOf("feedback", cents, ""))), []string{cents}},
		{"its first sentence, if the summary is a title", one(wrote(file, noteOf("feedback", "How to send prices", "Send prices as **whole cents**.\n\nFloats round."))),
			[]string{"Send prices as whole cents."}},
		{"nothing, if that only leads to a list", one(wrote(file, noteOf("feedback", "How to send prices", "Before sending a price:\n- round it"))), nil},
		{"not a note on the state of the work", one(wrote(file, noteOf("project", "Invoice export is half done", ""))), nil},
		{"not a file of the project's", one(wrote("docs/agent/memory/prices.md", noteOf("feedback", cents, ""))), nil},
		{"not a subagent's", one(delegated), nil},
		{"not one that was refused", one(saved, refused), []string{cents}},
		{"the last version", history{on(1, saved), on(2, wrote(file, noteOf("feedback", decimals, "")))}, []string{decimals}},
		{"the last version, read first", history{on(2, wrote(file, noteOf("feedback", decimals, ""))), on(1, saved)}, []string{decimals}},
		{"with its summary edited", one(saved, wrote(file, "description: "+decimals)), []string{decimals}},
		{"with its body edited", one(saved, wrote(file, "It happened again in May.")), []string{cents}},
		{"not once it is deleted", one(saved, ran("rm ~/.claude/projects/-src-shop/memory/prices.md", "")), nil},
		{"not once it is deleted, read first", history{on(2, ran("rm ~/.claude/projects/-src-shop/memory/prices.md", "")), on(1, saved)}, nil},
		{"nor once the user has overruled it", one(
			wrote(file, noteOf("feedback", "Always use yarn to install packages", "")), user("We switched from yarn to bun."),
		), []string{"We switched from yarn to bun."}},
	})

	entries := one(saved).entries(t, memory.QueryDecisions)
	assert.False(t, entries[0].Tentative)
	assert.Equal(t, []memory.SHA{one(saved)[0][0].SHA}, entries[0].Evidence)
	assert.Empty(t, one(saved).entries(t, memory.QueryRules), "only a person makes a rule")
}
