package compact

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/summary"
	"github.com/mem-engine/mem/levels/compact/internal/wire"
	"github.com/mem-engine/mem/memory"
)

// A session may hold a summary of turns that it no longer has: it was continued
// from a compaction's output, or from a host's. Such a summary is not evidence and
// is never chunked, but it is the only record of those turns, so it is carried
// and merged like a standing summary.

// inherit takes over the summary that the epoch, or the turns before a first epoch, begin from.
func (c *compaction) inherit(epoch memory.Range) {
	if c.state.Block == nil {
		epoch.Start = 0
	}
	var narrative []summary.Section
	for _, section := range c.inherited(epoch) {
		switch {
		case len(section.Items) == 0, section.Heading == pinsHeading, section.Heading == summary.FilesHeading: // made anew
		case section.Heading == proseHeading:
			narrative = append(narrative, summary.Section{Items: section.Items})
		case section.Heading == keepHeading && narrative == nil:
			var keep []string
			for _, item := range section.Items {
				if text, ok := strings.CutPrefix(item, "- "); ok || keep == nil {
					keep = append(keep, text)
				} else {
					keep[len(keep)-1] += "\n" + item
				}
			}
			c.state.Keep = union(c.verbatim(keep), c.state.Keep)
		default:
			narrative = append(narrative, section)
		}
	}
	if entries := c.entriesOf(summary.Join(narrative), 3*c.opts.SummaryChars); entries != nil {
		c.state.Inherited = entries[0].Text
	}
}

// inheritedFiles returns the files that an inherited summary lists as changed.
func (c *compaction) inheritedFiles(span memory.Range) []string {
	for _, section := range c.inherited(memory.Range{End: span.End}) {
		if section.Heading == summary.FilesHeading {
			return c.verbatim(summary.ListedFiles(section.Items))
		}
	}
	return nil
}

// inherited returns the last summary, in the given turns, of turns that the session lacks.
func (s *session) inherited(turns memory.Range) []summary.Section {
	for i := turns.End - 1; i >= turns.Start; i-- {
		for _, m := range slices.Backward(s.turns[i].Prompts) {
			if text := s.summaryIn(m, i); text != "" {
				return summary.Split(text)
			}
		}
	}
	return nil
}

func (s *session) summaryIn(m *wire.Message, turn int) string {
	if body := ownSummary(m); body != "" {
		_, body, _ = strings.Cut(body, "\n") // the preamble
		// A contract is appended anew each time, if it is still there.
		body, _, _ = strings.Cut(body, "\n\n"+summaryEnd+"\n\n")
		return body
	}
	if turn > 0 { // the host's summary of turns that are still here
		return ""
	}
	for _, row := range s.messages[m.Index].Rows {
		if row.Role == memory.RoleSummary {
			body, _, _ := strings.Cut(row.Text, memory.ContractHeading)
			return body
		}
	}
	return ""
}
