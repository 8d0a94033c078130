package host

import (
	"strings"

	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/internal/transcript"
	"github.com/mem-engine/mem/memory"
)

// templateSigns are the words of a command's or a skill's template, which is written
// about the user and not by them, and shows how it is called.
var templateSigns = text.Pattern(`(?mi)^/[a-z][\w:-]+( |$)|\b(asks?|tell|when|if) the user\b|\buser (provide[ds]|input|arguments)\b|\$ARGUMENTS|\bthis (skill|command)\b`)

// promptOrTemplate adds a prompt of a host that puts a template in the place of a
// slash command, and keeps no mark of it. The command's arguments follow the template.
func promptOrTemplate(b *transcript.Builder, s string) {
	spoken := b.Spoken(s)
	if !text.HasAnyPrefix(spoken, "# ", "---\n") || strings.Count(spoken, "\n#") < 2 || !templateSigns().MatchString(spoken) {
		b.UserText(s)
		return
	}
	b.Whole.Text(memory.RoleUser, spoken)
	template, arguments := spoken, ""
	if i := strings.LastIndex(spoken, "\n\n"); i >= 0 {
		lineBefore := spoken[strings.LastIndexByte(spoken[:i], '\n')+1 : i]
		last := spoken[i+2:]
		// A paragraph under a heading, or one that is marked up, is the template's own.
		if !strings.HasPrefix(lineBefore, "#") && !text.HasAnyPrefix(last, "#", "-", "*", "`", "|", "Base directory") && !strings.Contains(last, "\n") {
			template, arguments = spoken[:i], last
		}
	}
	b.Briefing(template)
	b.User(arguments, memory.ViaCommand, "")
}
