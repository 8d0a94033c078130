package transcript

import (
	"strings"

	"github.com/mem-engine/mem/memory"
)

func (call *Invocation) resultCut(failed bool) cut {
	switch {
	case failed:
		return cutFailure
	case call.Action == memory.ActionRead, call.Action == memory.ActionSearch:
		return cutListing
	case call.Action == memory.ActionEdit, call.Action == memory.ActionTodo:
		return cutReceipt
	case call.Delegates:
		return cutReport
	}
	return cutOutput
}

// callFor returns the call with the given id, or a stand-in if the file lacks it.
func (b *Builder) callFor(id string) *Invocation {
	if call := b.calls[id]; call != nil {
		return call
	}
	return &Invocation{id: Field(id)}
}

// Result adds what a call gave back, and the user's words if the host put them in it.
// Output that only looks like the host's notice never speaks for the user.
func (b *Builder) Result(id, output string, failed bool) {
	b.Whole.Result(id, output, failed)
	call := b.callFor(id)
	output = b.withoutReminders(output)
	if call.Answers != nil && !failed {
		if answers, ok := call.Answers(output); ok {
			b.User(answers, memory.ViaAnswer, "")
			return
		}
	}
	var objection, plan string
	for _, f := range b.formats.Hosts {
		// A list of messages may be any host's export.
		if failed && objection == "" && f.Refusal != nil && (f.Name == b.Header.Format || b.Header.Format == FormatMessages) {
			output, objection = f.Refusal(call.Tool, output)
		}
	}
	if call.Approval != nil && !failed {
		output, plan = call.Approval(output)
	}
	b.addResult(call, output, failed)
	b.User(b.Spoken(objection), memory.ViaRejection, "")
	b.Plan(plan)
}

// Output adds what a call gave back, where that is known to be the tool's own.
func (b *Builder) Output(id, output string, failed bool) {
	b.Whole.Result(id, output, failed)
	b.addResult(b.callFor(id), b.withoutReminders(output), failed)
}

func (b *Builder) withoutReminders(output string) string {
	return strings.TrimSpace(WithoutElement(output, b.formats.Reminder))
}

// HasCall reports whether the file has had a call with the given id.
func (b *Builder) HasCall(id string) bool { return b.calls[id] != nil }

// ToolOf returns the tool of the call with the given id.
func (b *Builder) ToolOf(id string) string { return b.callFor(id).Tool }

// NoteCall notes a call that gives no row.
func (b *Builder) NoteCall(id, tool string) { b.calls[id] = &Invocation{id: Field(id), Tool: tool} }

// Ran reports whether the call with the given id is a shell command.
func (b *Builder) Ran(id string) bool { return b.callFor(id).Action == memory.ActionRun }

func (b *Builder) addResult(call *Invocation, output string, failed bool) {
	if call.Own {
		return
	}
	output, failed = b.formats.Outcome(call.Action, output, failed)
	row := b.row(memory.RoleResult, call.resultCut(failed).apply(output))
	row.CallID, row.Tool, row.Action, row.Failed = call.id, call.Tool, call.Action, failed
	if output == "" && (failed || call.Action == memory.ActionRun) {
		row.Text = "(no output)" // that a command ended, and how, is worth a row
	}
	b.add(row)
}

// Answer spells an answer to the agent's question as a row has it.
func Answer(question, answer string) string { return `"` + question + `"="` + answer + `"` }
