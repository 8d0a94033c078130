package compact

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/levels/compact/internal/wire"
	"github.com/mem-engine/mem/memory"
)

// summaryEnd comes between a summary and what is said of the contract.
const summaryEnd = "--- end of summary ---"

// contract returns what is appended to the summary for the options' contract.
func (c *compaction) contract() string {
	contract := c.opts.Contract
	switch {
	case contract.Text == "":
		return ""
	case c.id != "" && contract.Terms().Owner == c.id, c.wrote(contract):
		return contract.Text
	}
	return "There is a contract at " + marker.Defuse(text.Line(text.Printable(contract.Path))) +
		", but nothing shows that it is this session's, so it is not quoted."
}

// wrote reports whether the session has a call that did not fail and that writes
// this very contract. Reading it, or writing an earlier one, is not enough.
func (s *session) wrote(contract memory.Contract) bool {
	var said memory.Terms // what the session's contract commands add up to
	want := contract.Terms()
	for _, t := range s.turns {
		for _, call := range t.Calls() {
			texts := argumentTexts(call)
			if texts == nil || s.failed(call) {
				continue
			}
			if writesFile(s.actionOf(call), strings.Join(texts, "\n"), contract) {
				return true
			}
			for _, line := range texts {
				for _, args := range marker.Invocations(line, "contract") {
					if apply(&said, args) && agree(said, want) {
						return true
					}
				}
			}
		}
	}
	return false
}

func argumentTexts(call *wire.Part) []string {
	var texts []string
	call.Arguments(func(s string) string {
		texts = append(texts, s)
		return ""
	})
	return texts
}

func (s *session) failed(call *wire.Part) bool {
	if call.Answer == nil {
		return false
	}
	if row := s.resultRow(call.Answer); row != nil {
		return row.Failed
	}
	// What mem prints has no row, and OpenAI's form has no flag for a failure.
	output := strings.ToLower(call.Answer.Text())
	return call.Answer.Failed() || strings.HasPrefix(output, "error") || strings.Contains("\n"+output, "\nmem: ")
}

// actionOf goes by the tool's name where the call has no row, as one about mem's files may not.
func (s *session) actionOf(call *wire.Part) memory.Action {
	for _, row := range s.messages[call.Of.Index].Rows {
		if row.Role == memory.RoleCall && row.CallID == call.ID && row.Action != "" {
			return row.Action
		}
	}
	if text.ContainsAny(strings.ToLower(call.Name()), "write", "edit", "patch", "create", "replace") {
		return memory.ActionEdit
	}
	return ""
}

// writesFile reports whether a call's arguments put each line of the contract in its file.
func writesFile(action memory.Action, arguments string, contract memory.Contract) bool {
	name := filepath.Base(contract.Path)
	redirects := strings.Contains(arguments, ">") || strings.Contains(arguments, "tee ") || strings.Contains(arguments, "*** Add File: ")
	if !strings.Contains(arguments, name) || action != memory.ActionEdit && !redirects {
		return false
	}
	for line := range strings.Lines(contract.Text) {
		if !strings.Contains(arguments, strings.TrimSpace(line)) {
			return false
		}
	}
	return true
}

// apply updates terms by the arguments of one "mem contract", and reports
// whether that command writes the contract.
func apply(terms *memory.Terms, args []string) bool {
	var verb string
	flags := map[string]string{}
	for i := 0; i < len(args); i++ {
		name, value, joined := strings.Cut(strings.TrimLeft(args[i], "-"), "=")
		switch {
		case !strings.HasPrefix(args[i], "-"):
			verb = cmp.Or(verb, args[i])
		case joined || name == "json":
			flags[name] = value
		case i+1 < len(args):
			i++
			flags[name] = args[i]
		}
	}
	switch verb {
	case "begin", "clear":
		*terms = memory.Terms{Owner: flags["owner"]}
		return false
	case "set":
		*terms = memory.Terms{Owner: terms.Owner}
	case "hint":
	default:
		return false
	}
	writes := false
	for name, field := range map[string]*string{
		"skill": &terms.Skill, "phase": &terms.Phase, "owner": &terms.Owner,
		"run-dir": &terms.RunDir, "preserve": &terms.Preserve, "next": &terms.Next,
	} {
		if value, ok := flags[name]; ok {
			*field, writes = value, true
		}
	}
	return writes
}

// agree reports whether commands with the terms said would give the terms
// wanted. What a shell variable held is unknown, so it agrees with anything, as
// long as most fields agree to the letter.
func agree(said, want memory.Terms) bool {
	// The text of "begin --keep" comes first on the preserve line.
	if strings.HasSuffix(text.Line(want.Preserve), text.Line(said.Preserve)) {
		want.Preserve = said.Preserve
	}
	literal := 0
	for _, pair := range [...][2]string{
		{said.Skill, want.Skill}, {said.Phase, want.Phase}, {said.Owner, want.Owner},
		{said.RunDir, want.RunDir}, {said.Preserve, want.Preserve}, {said.Next, want.Next},
	} {
		switch {
		case text.Line(pair[0]) != text.Line(pair[1]):
			if !strings.Contains(pair[0], "$") {
				return false
			}
		case pair[0] != "":
			literal++
		}
	}
	return literal >= 3
}
