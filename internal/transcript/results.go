package transcript

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/memory"
)

// pendingCall is what a result needs to know of its call.
type pendingCall struct {
	id, tool string
	action   memory.Action
	// own is set if the call is to mem or its files, so that neither it nor its result gives a row.
	own bool
	// plan is what the call asks the user to approve.
	plan string
	// questions are what it asks the user, by the ids that the answers use.
	questions map[string]string
}

// remember keeps what the user is being asked, and reports whether the call waits for them.
func (c *pendingCall) remember(tool string, input jsonscan.Value) bool {
	switch tool {
	case "ExitPlanMode", "exit_plan_mode":
		c.plan = input.Get("plan").Str()
	case "AskUserQuestion", "request_user_input", "question", "ask_user":
		c.questions = map[string]string{}
		index := 0
		for question := range input.Get("questions").Items() {
			id := cmp.Or(question.Get("id").Str(), strconv.Itoa(index))
			c.questions[id] = question.Get("question").Str()
			index++
		}
	default:
		return false
	}
	return true
}

func (c *pendingCall) cut(failed bool) cut {
	switch {
	case failed:
		return cutFailure
	case c.action == memory.ActionRead, c.action == memory.ActionSearch:
		return cutListing
	case c.action == memory.ActionEdit, c.action == memory.ActionTodo:
		return cutReceipt
	case c.tool == "Task", c.tool == "Agent", c.tool == "task":
		return cutReport
	}
	return cutOutput
}

// callFor returns the call with the given id, or a stand-in if the file lacks it.
func (b *Builder) callFor(id string) *pendingCall {
	if call := b.calls[id]; call != nil {
		return call
	}
	return &pendingCall{id: Field(id)}
}

// Result adds what a call gave back, and the user's words if the host put them in it.
// Output that only looks like the host's notice never speaks for the user.
func (b *Builder) Result(id, output string, failed bool) {
	b.Whole.Result(id, output, failed)
	call := b.callFor(id)
	output = withoutReminders(output)
	if answers, ok := b.answers(call, output); ok && !failed {
		b.User(answers, memory.ViaAnswer, "")
		return
	}
	var objection string
	for _, f := range b.formats {
		// A list of messages may be any host's export.
		if failed && objection == "" && f.Refusal != nil && (f.Name == b.Header.Format || b.Header.Format == FormatMessages) {
			output, objection = f.Refusal(call.tool, output)
		}
	}
	output, plan := approval(call, output, failed)
	b.addResult(call, output, failed)
	b.User(b.Spoken(objection), memory.ViaRejection, "")
	b.Plan(plan)
}

// Output adds what a call gave back, where that is known to be the tool's own.
func (b *Builder) Output(id, output string, failed bool) {
	b.Whole.Result(id, output, failed)
	b.addResult(b.callFor(id), withoutReminders(output), failed)
}

func withoutReminders(output string) string {
	return strings.TrimSpace(WithoutElement(output, "system-reminder"))
}

// HasCall reports whether the file has had a call with the given id.
func (b *Builder) HasCall(id string) bool { return b.calls[id] != nil }

// ToolOf returns the tool of the call with the given id.
func (b *Builder) ToolOf(id string) string { return b.callFor(id).tool }

// NoteCall notes a call that gives no row.
func (b *Builder) NoteCall(id, tool string) { b.calls[id] = &pendingCall{id: Field(id), tool: tool} }

// Ran reports whether the call with the given id is a shell command.
func (b *Builder) Ran(id string) bool { return b.callFor(id).action == memory.ActionRun }

func (b *Builder) addResult(call *pendingCall, output string, failed bool) {
	if call.own {
		return
	}
	failed = failed || call.action != memory.ActionRead && strings.HasSuffix(output, "rejected by user") && len(output) < 60
	if strings.HasPrefix(output, "<tool_use_error>") {
		output = strings.TrimSuffix(strings.TrimPrefix(output, "<tool_use_error>"), "</tool_use_error>")
	}
	row := b.row(memory.RoleResult, call.cut(failed).apply(output))
	row.CallID, row.Tool, row.Action, row.Failed = call.id, call.tool, call.action, failed
	if output == "" && (failed || call.action == memory.ActionRun) {
		row.Text = "(no output)" // that a command ended, and how, is worth a row
	}
	b.add(row)
}

// approval splits a host's notice that a plan was approved from the plan, which
// the user may have edited since the call.
func approval(call *pendingCall, output string, failed bool) (notice, plan string) {
	asked := call.tool == "ExitPlanMode" || call.tool == "exit_plan_mode"
	if failed || !asked || !strings.HasPrefix(output, "User has approved") {
		return output, ""
	}
	notice, heading, ok := strings.Cut(output, "## Approved Plan")
	if _, plan, _ = strings.Cut(heading, "\n"); !ok {
		plan = call.plan
	}
	return notice, plan
}

// answers returns a user's answers to the call's questions, as "question"="answer" pairs.
func (b *Builder) answers(call *pendingCall, output string) (string, bool) {
	if call.questions == nil {
		return "", false
	}
	for _, lead := range [...]string{"User has answered your questions:", "Your questions have been answered:"} {
		if pairs, ok := strings.CutPrefix(output, lead); ok {
			if i := strings.LastIndex(pairs, ". You can now continue"); i >= 0 {
				pairs = pairs[:i]
			}
			return pairs, true
		}
	}
	reply, _ := b.arguments.Parse([]byte(output)) // anything else has no answers
	var pairs []string
	for id, answer := range reply.Get("answers").Members() {
		if list := answer.Get("answers"); list.Exists() {
			answer = list
		}
		pairs = append(pairs, Answer(call.questions[id.Str()], strings.ReplaceAll(TextOf(answer), "\n", ", ")))
	}
	return strings.Join(pairs, ", "), len(pairs) > 0
}

// Answer spells an answer to the agent's question as a row has it.
func Answer(question, answer string) string { return `"` + question + `"="` + answer + `"` }
