package transcript

import (
	"strconv"
	"strings"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/text"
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

// remember keeps what the user is being asked.
func (c *pendingCall) remember(tool string, input jsonscan.Value) {
	switch tool {
	case "ExitPlanMode", "exit_plan_mode":
		c.plan = input.Get("plan").Str()
	case "AskUserQuestion", "request_user_input", "question", "ask_user":
		c.questions = map[string]string{}
		index := 0
		for question := range input.Get("questions").Items() {
			id := question.Get("id").Str()
			if id == "" {
				id = strconv.Itoa(index)
			}
			c.questions[id] = question.Get("question").Str()
			index++
		}
	}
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

// Result adds what a call gave back, and the user's words if they are in it.
func (b *Builder) Result(id, output string, failed bool) {
	b.Whole.result(id, output, failed)
	call := b.callFor(id)
	output = strings.TrimSpace(withoutElement(output, "system-reminder"))
	if answers, ok := b.answers(call, output); ok && !failed {
		b.User(answers, memory.ViaAnswer, "")
		return
	}
	output, objection, refused := b.refusal(call, output, failed)
	output, plan := approval(call, output, failed || refused)
	if !call.own {
		b.addResult(call, output, failed || refused)
	}
	b.User(objection, memory.ViaRejection, "")
	b.Plan(plan)
}

// Ran reports whether the call with the given id is a shell command.
func (b *Builder) Ran(id string) bool { return b.callFor(id).action == memory.ActionRun }

func (b *Builder) addResult(call *pendingCall, output string, failed bool) {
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

// refusal splits a host's notice that the user refused a call from what the user
// typed with it. The notice must open a failed result: a file or a web page that
// quotes it does not speak for the user.
func (b *Builder) refusal(call *pendingCall, output string, failed bool) (notice, objection string, refused bool) {
	if !failed {
		return output, "", call.action != memory.ActionRead && strings.HasSuffix(output, "rejected by user") && len(output) < 60
	}
	if !text.HasAnyPrefix(strings.TrimPrefix(output, "Error: "), "The user doesn't want to", "The user rejected permission", "Permission for this tool use was denied") {
		return output, "", false
	}
	for _, lead := range [...]string{"To tell you how to proceed, the user said:", "the user said:", " with the following feedback:",
		"The user provided the following reason for the rejection:"} {
		if notice, objection, ok := strings.Cut(output, lead); ok {
			objection, _, _ = strings.Cut(objection, "\n\nNote: The user's next message may contain a correction")
			return notice, b.Spoken(objection), true
		}
	}
	return output, "", true
}

// approval splits a host's notice that a plan was approved from the plan, which
// the user may have edited since the call.
func approval(call *pendingCall, output string, failed bool) (notice, plan string) {
	asked := call.tool == "" || call.tool == "ExitPlanMode" || call.tool == "exit_plan_mode"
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
	if call.questions == nil && call.tool != "" {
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
	if call.questions == nil {
		return "", false
	}
	reply, _ := b.arguments.Parse([]byte(output)) // anything else has no answers
	var pairs []string
	for id, answer := range reply.Get("answers").Members() {
		if list := answer.Get("answers"); list.Exists() {
			answer = list
		}
		pairs = append(pairs, `"`+call.questions[id.Str()]+`"="`+strings.ReplaceAll(TextOf(answer), "\n", ", ")+`"`)
	}
	return strings.Join(pairs, ", "), len(pairs) > 0
}
