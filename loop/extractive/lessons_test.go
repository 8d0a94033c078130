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
		{"with its summary on two lines", one(wrote(file, noteOf("feedback", "Migrate production\n  only once the user agrees", ""))), []string{"Migrate production only once the user agrees"}},
		{"with its summary in a block", one(wrote(file, noteOf("feedback", ">-\n  "+cents, ""))), []string{cents}},
		{"with its summary in single quotes", one(wrote(file, noteOf("feedback", "'Don''t mock the clock'", ""))), []string{"Don't mock the clock"}},
		{"its first sentence, if the summary is a subject", one(wrote(file, noteOf("feedback", "User preferences for prices", cents))), []string{cents}},
		{"not a checkout's folder of the same name", one(wrote("/home/dev/projects/shop/memory/prices.md", noteOf("feedback", cents, ""))), nil},
		{"not once a part is edited", one(saved, wrote(file, "decimal strings")), nil},
		{"not once it is of another kind", one(saved, wrote(file, noteOf("project", "Invoice export is half done", ""))), nil},
		{"not once it is deleted", one(saved, ran("rm ~/.claude/projects/-src-shop/memory/prices.md", "")), nil},
		{"nor deleted by a pattern", one(saved, ran("cd "+notesFolder+" && rm *.md", "")), nil},
		{"nor deleted with its folder", one(saved, ran("rm -rf "+notesFolder, "")), nil},
		{"if deleting it was refused", one(saved, broke("rm "+file, "denied")), []string{cents}},
		{"if another file was deleted", one(saved, ran("rm .claude/rules/prices.md "+notesFolder+"tax.md", "")), []string{cents}},
		{"nor once the user orders the opposite", one(
			wrote(file, noteOf("feedback", "Never mock the database in tests", "")), user("From now on, always mock the database in tests."),
		), []string{"From now on, always mock the database in tests."}},
		{"nor once the user has overruled it", one(
			wrote(file, noteOf("feedback", "Always use yarn to install packages", "")), user("We switched from yarn to bun."),
		), []string{"We switched from yarn to bun."}},
	})

	entries := one(saved).entries(t, memory.QueryDecisions)
	assert.False(t, entries[0].Tentative)
	assert.Equal(t, []memory.SHA{one(saved)[0][0].SHA}, entries[0].Evidence)
	assert.Empty(t, one(saved).entries(t, memory.QueryRules), "only a person makes a rule")
}
