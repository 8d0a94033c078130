package compact_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/levels/compact"
	"github.com/mem-engine/mem/memory"
)

func TestAPinIsInEverySummaryOnce(t *testing.T) {
	const pin = "Never add  Co-Authored-By <lines>"
	engines(t, func(t *testing.T, m *model) {
		session := talk{}.exchanges(0, 15).user(pin).assistant("Noted: "+pin+", as you say.").exchanges(16, 200)
		opts := options(m, 2, 10)
		opts.Pins, opts.Keep = []string{pin, pin}, []string{"  ticket PAY-212\nsecond line"}
		var result compact.Result
		for turns := 20; turns <= 200; turns += 20 {
			result = run(t, session[:2*turns], result.State, opts)
			assert.Equal(t, 1, strings.Count(result.Summary, pin), result.Summary)
			assert.Equal(t, 1, strings.Count(result.Summary, "  ticket PAY-212\nsecond line"))
			opts.Keep = nil
		}
		assert.Equal(t, 10, result.State.Epochs)

		opts.Pins = nil
		assert.NotContains(t, run(t, session, result.State, opts).Summary, "## Pinned", "a pin is not remembered")
	})
}

func TestAPinThatTheModelRepeatsIsStillThereOnce(t *testing.T) {
	m := newModel()
	m.summarise = says("- Use tabs\n- The user said \"Never rebase main.\" twice.\n- Use tabs in Go")
	opts := options(m, 0, 0)
	opts.Pins = []string{"Never rebase main.", "Use tabs"}
	assert.Equal(t, "## Pinned\n- Never rebase main.\n- Use tabs\n\n## Summary\n- The user said \"(see above)\" twice.\n- Use tabs in Go",
		first(t, talk{}.exchanges(0, 1), opts).Summary)
}

func TestCodeListsTheChangedFiles(t *testing.T) {
	engines(t, func(t *testing.T, m *model) {
		session := talk{}.user("go").uses("write", object{"path": "src/a.go", "content": "x"}, "ok").
			uses("read", object{"path": "src/read.go"}, "ok").
			uses("edit", object{"path": "src/denied.go", "new_string": "x"}, "Error: permission denied")
		result := first(t, session, options(m, 1, 0))
		result = run(t, session.uses("edit", object{"path": "docs/b.md", "new_string": "x"}, "ok"), result.State, options(m, 1, 0))
		assert.True(t, strings.HasSuffix(result.Summary, "## Files changed\n- src/a.go\n- docs/b.md"), result.Summary)
	})
}

func TestAFinishedRequestIsNotTheLiveOne(t *testing.T) {
	session := talk{}.user("Rename the billing module.").uses("bash", object{"command": "git mv a b"}, "ok").assistant("The module is renamed.").
		user("Add a CSV export.").uses("read", object{"path": "report.go"}, "ok").uses("read", object{"path": "csv.go"}, "ok")
	for keepFirst := range 3 {
		summary := first(t, session, options(nil, keepFirst, 0)).Summary
		assert.Contains(t, summary, "(done or replaced; their constraints hold)\n- Rename the billing module.\n  Agent: The module is renamed.\n")
		assert.Contains(t, summary, "## Live request (not finished)\n- Add a CSV export.\n")
	}
	assert.NotContains(t, first(t, session, options(nil, 1, 2)).Summary, "## L", "the live request is among the kept turns")
	assert.Contains(t, first(t, session.user("Now do PDF."), options(nil, 0, 0)).Summary, "## Live request (not finished)\n- Now do PDF.")

	const movedOn = "What the user asked above is done or replaced"
	assert.Contains(t, summaryMessage(t, first(t, session, options(newModel(), 2, 0))), movedOn)
	assert.NotContains(t, summaryMessage(t, first(t, session[:4].user("continue").assistant("ok"), options(newModel(), 1, 0))), movedOn)
}

func TestACompactedSessionCanBeContinuedAndCompactedAgain(t *testing.T) {
	engines(t, func(t *testing.T, m *model) {
		opts := options(m, 1, 1)
		opts.Keep, opts.Pins = []string{"Ticket PAY-212."}, []string{"An old pin."}
		session := talk{}.exchanges(0, 1).user("Never touch vendor/ in this repository.").uses("write", object{"path": "a.go", "content": "x"}, "ok").exchanges(2, 4)
		output := talk(first(t, session, opts).Messages)

		rec := &recorder{}
		opts.Keep, opts.Pins, opts.Recorder = nil, nil, rec
		result := first(t, output.uses("write", object{"path": "b.go", "content": "x"}, "ok").exchanges(5, 7), opts)
		message := summaryMessage(t, result)
		assert.Contains(t, message, "Ticket PAY-212.")
		assert.Contains(t, message, "## Files changed\n- a.go\n- b.go")
		assert.NotContains(t, message, "An old pin.")
		if m == nil {
			assert.Contains(t, message, "- Never touch vendor/ in this repository.")
		} else {
			assert.Equal(t, 1, strings.Count(sent(m.summaries[1]), "NOTES-1"), "carried, and not chunked")
			assert.Contains(t, sent(m.merges...), "<standing>\nNOTES-1\n")
		}
		for _, row := range rec.runs[0].Inputs[0].Rows {
			assert.NotContains(t, row.Text, "compacted", "mem's own summary is not evidence")
		}
	})
}

// workEpoch adds one of any number of epochs of the same size.
func workEpoch(session talk, n, edits int) talk {
	session = session.user(fmt.Sprintf("Add the report%03d endpoint. Never log the body of request type %03d.", n, n))
	for i := range edits {
		name := fmt.Sprintf("Report%03dPart%d", n, i)
		session = session.
			uses("write", object{"path": fmt.Sprintf("api/r%03d/part%d.go", n, i), "content": "func handle" + name + "(w Writer) error {\n\treturn render" + name + "(w)\n}"}, "ok").
			uses("bash", object{"command": "go test -run " + name}, strings.Repeat("ok  \texample/api\t0.01s\n", 20))
	}
	return session.assistant(fmt.Sprintf("The endpoint report%03d is in. It streams rows instead of buffering them, because reports can be large.", n))
}

// age compacts a session after each of so many epochs, and returns the last
// result and the characters that each compaction gave the client.
func age(t testing.TB, epochs, edits int, opts compact.Options) (result compact.Result, given []int) {
	var messages talk
	ends := make([]int, epochs)
	for n := range epochs {
		messages = workEpoch(messages, n+1, edits)
		ends[n] = len(messages)
	}
	whole, err := compact.NewSession(messages)
	require.NoError(t, err)
	opts.Keep = []string{"The ticket is PAY-212."}
	for _, end := range ends {
		rec := &recorder{}
		opts.Recorder = rec
		result, err = compact.Session{Messages: whole.Messages[:end]}.Compact(t.Context(), result.State, opts)
		require.NoError(t, err)
		require.LessOrEqual(t, utf8.RuneCountInString(result.Summary), opts.SummaryChars)
		require.Equal(t, 1, strings.Count(result.Summary, "The ticket is PAY-212."))
		opts.Keep = nil

		chars := 0
		for _, r := range rec.runs {
			chars += memory.Size(r.Spec.Start.Entries)
			for _, input := range r.Inputs {
				for _, row := range input.Rows {
					chars += utf8.RuneCountInString(row.Text)
				}
				for _, m := range input.Memories {
					chars += memory.Size(m.Entries)
				}
			}
		}
		given = append(given, chars)
	}
	return result, given
}

func TestAnOldSessionsSummaryKeepsItsStartAndItsPresent(t *testing.T) {
	result, _ := age(t, 40, 4, options(nil, 0, 0))
	for _, want := range []string{
		"- Never log the body of request type 001.", "- Never log the body of request type 040.", "- Add the report001 endpoint.",
		"## Latest request (done or answered)\n- Add the report040 endpoint.", "api/r040/", "earlier files)",
	} {
		assert.Contains(t, result.Summary, want)
	}
}

func TestTheSummaryIsWithinAnyBudget(t *testing.T) {
	engines(t, func(t *testing.T, m *model) {
		if m != nil {
			m.summarise, m.merge = says(strings.Repeat("語", 3000)), says(strings.Repeat("é", 3000))
		}
		session := workEpoch(workEpoch(nil, 1, 4), 2, 4).user("And now 直してください")
		for chars := 1; chars < 2500; chars += 1 + chars/8 {
			opts := options(m, 0, 0)
			opts.SummaryChars = chars
			if chars > 30 {
				opts.Pins = []string{"A pin."}
			}
			result := run(t, session, first(t, session[:9], opts).State, opts)
			require.LessOrEqual(t, utf8.RuneCountInString(result.Summary), chars, result.Summary)
			if m == nil && chars > 300 {
				assert.Contains(t, result.Summary, "And now 直してください")
			}
		}
	})
}

func TestPartsAreTheSummaryInSections(t *testing.T) {
	result := first(t, workEpoch(nil, 1, 4), options(nil, 0, 0))
	var texts []string
	for _, part := range result.Parts {
		texts = append(texts, part.String())
	}
	assert.Equal(t, result.Summary, strings.Join(texts, "\n\n"))
	rule := compact.Part{Heading: "The user's instructions", Items: []string{"- Never log the body of request type 001."}, FromUser: true}
	assert.Equal(t, rule, result.Parts[0])
}
