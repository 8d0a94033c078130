package transcript

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/memory"
)

// Prompt adds text that came in the user's name, less what the host put there.
// It reports whether anything was left.
func (b *Builder) Prompt(s string) bool {
	b.ignored = b.ignored || !b.prompted && b.formats.begins(s, func(in *Injected) []string { return in.Sessions })
	if s = b.Spoken(s); s == "" || b.ignored {
		return false
	}
	if !b.prompted {
		b.prompted, b.ignored = true, strings.Contains(s, marker.ModelCall)
	}
	b.Whole.Text(memory.RoleUser, s)
	switch plan, approved := b.approvedPlan(s); {
	case approved:
		b.Plan(plan)
	case b.Headless && isRolePrompt(s):
		b.Briefing(s)
	default:
		return b.User(s, "", "")
	}
	return !b.Next.Subagent
}

// UserText adds a prompt, or the host's summary if that is what s is.
func (b *Builder) UserText(s string) {
	if b.IsSummary(s) {
		b.Summary(s)
	} else {
		b.Prompt(s)
	}
}

// PromptOrCommand is [Builder.UserText] for a host that keeps a slash command as it was typed.
func (b *Builder) PromptOrCommand(s string) {
	if name, arguments, ok := SlashCommand(b.Spoken(s)); ok {
		b.Command(name, arguments)
	} else {
		b.UserText(s)
	}
}

// Briefing adds instructions that a program or a template gave the agent. Like an
// agent's brief to a subagent, they can be searched, and are not the user's.
func (b *Builder) Briefing(s string) {
	b.add(b.row(memory.RoleAssistant, storable(s)))
	b.GoesOn()
}

// GoesOn says that the current message is not the last of its turn.
func (b *Builder) GoesOn() {
	for i := b.messages[len(b.messages)-1].firstRow; i < len(b.rows); i++ {
		b.interim[i] = true
	}
}

// User adds a person's words, and reports whether there were any. A subagent's
// "user" is the agent that briefed it.
func (b *Builder) User(s string, via memory.Via, command string) bool {
	row := b.row(memory.RoleUser, storable(s))
	if row.Subagent {
		row.Role = memory.RoleAssistant
	} else {
		row.Via, row.Tool = via, Field(command)
	}
	b.add(row)
	return row.Text != "" && !row.Subagent
}

// Command adds the arguments of a slash command, which are the user's words.
// Those of a compaction speak to the summariser alone, and would mislead later.
func (b *Builder) Command(name, arguments string) {
	if name = strings.TrimPrefix(name, "/"); !slices.Contains(b.formats.Compactions, name) {
		b.User(arguments, memory.ViaCommand, "/"+name)
	}
}

// Assistant adds the agent's prose.
func (b *Builder) Assistant(s string) {
	b.Whole.Text(memory.RoleAssistant, s)
	b.add(b.row(memory.RoleAssistant, storable(s)))
}

// Commit adds a commit message.
func (b *Builder) Commit(s string) { b.add(b.row(memory.RoleCommit, storable(s))) }

// Plan adds a plan that the user approved.
func (b *Builder) Plan(s string) { b.add(b.row(memory.RolePlan, storable(s))) }

// Summary adds the host's own compaction summary.
func (b *Builder) Summary(s string) {
	b.Whole.summary(s)
	b.add(b.row(memory.RoleSummary, storable(s)))
}
