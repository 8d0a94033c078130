package prose

import (
	"slices"
	"strings"
)

// leftOut stands where a quoted text was. It reads as a block quote.
const leftOut = ">"

// withoutSetOff takes out of a user's message the texts of others that its layout sets
// off: between triple quotes, between ruled lines, or under an email's headers. A block
// that the user gives as their own rules loses its quotes or fences instead.
func withoutSetOff(message string) string {
	if !strings.Contains(message, "\n") && !strings.Contains(message, `'''`) {
		return message
	}
	var out []string
	for lines := strings.Split(abridge(message), "\n"); len(lines) > 0; {
		kept, used := setOff(out, lines)
		out, lines = append(out, kept...), lines[used:]
	}
	return strings.Join(out, "\n")
}

// setOff reads the line or the block that lines begin with, and returns what stays of it.
func setOff(before, lines []string) (kept []string, used int) {
	switch line := strings.TrimSpace(lines[0]); {
	case strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"):
		if strings.Count(line, line[:3]) > 1 {
			break
		}
		end := nextLine(lines, func(l string) bool { return strings.HasPrefix(l, line[:3]) })
		used = min(end+1, len(lines))
		if slices.Contains([]string{"", "md", "markdown", "text", "txt"}, line[3:]) && givesRules(leadIn(before)) {
			return lines[1:end], used
		}
		return lines[:used], used
	case isRuled(line):
		end := nextLine(lines, isRuled)
		if lead := leadIn(before); leadsToQuote(lead) || end < len(lines) && presents(lead, "issue", "pr", "bug") && !adopts(lead) {
			return []string{leftOut}, min(end+1, len(lines))
		}
	case isEmail(lines):
		if lead := leadIn(before); !adopts(lead) || lead.Has(Standing|Negation) {
			return []string{leftOut}, emailLength(lines)
		}
	case strings.Contains(line, `"""`):
		return tripleQuoted(before, lines, `"""`)
	case strings.Contains(line, `'''`):
		return tripleQuoted(before, lines, `'''`)
	}
	return lines[:1], 1
}

// tripleQuoted reads a block whose first line has the mark.
func tripleQuoted(before, lines []string, mark string) (kept []string, used int) {
	lead, rest, _ := strings.Cut(lines[0], mark)
	lead, end := strings.TrimSpace(lead), 0
	if !strings.Contains(rest, mark) {
		end = nextLine(lines, func(l string) bool { return strings.Contains(l, mark) })
	}
	if end == len(lines) || lead != "" && !strings.ContainsAny(lead[len(lead)-1:], ":.?") &&
		(strings.TrimSpace(rest) != "" || strings.TrimSpace(lines[end]) != mark) {
		return lines[:1], 1 // the mark is only mentioned
	}
	quote, after, _ := strings.Cut(strings.Join(append([]string{rest}, lines[1:end+1]...), "\n"), mark)
	if lead != "" {
		before = []string{lead}
	}
	if !givesRules(leadIn(before)) {
		quote = leftOut
	}
	return []string{lead, quote, after}, end + 1
}

// nextLine returns the index of the first line after the first that is as wanted, or the number of lines.
func nextLine(lines []string, wanted func(string) bool) int {
	i := 1
	for i < len(lines) && !wanted(strings.TrimSpace(lines[i])) {
		i++
	}
	return i
}

// leadIn returns the last line that is not blank, if it is near.
func leadIn(before []string) Sentence {
	for _, line := range slices.Backward(before[max(0, len(before)-3):]) {
		if line = strings.TrimSpace(line); line != "" && len(line) <= PastedLength {
			sentences := Split(Unmarked(line))
			return Parse(sentences[len(sentences)-1])
		}
	}
	return Sentence{}
}

// isRuled reports whether a line is drawn across the page, as "---" is.
func isRuled(line string) bool { return len(line) >= 3 && strings.Trim(line, "-=_*—─") == "" }

// isEmail reports whether the lines begin with headers that give a sender and a subject.
func isEmail(lines []string) bool {
	const mostHeaders = 8
	from, subject := false, false
	for _, line := range lines[:min(len(lines), mostHeaders)] {
		name, _, found := strings.Cut(line[:min(len(line), len("**Reply-To**:"))], ":")
		if !found {
			break
		}
		switch strings.ToLower(strings.Trim(name, "* \t")) {
		case "from":
			from = true
		case "subject":
			subject = true
		case "to", "cc", "bcc", "date", "sent", "reply-to":
		default:
			return from && subject
		}
	}
	return from && subject
}

// emailLength counts the lines of an email: to the end of its signature, to a ruled
// line, or to where the user speaks again.
func emailLength(lines []string) int {
	const longestFarewell = 24
	signed, blank, body := false, false, false
	return nextLine(lines, func(line string) bool {
		if line == "" {
			blank = true
			return signed
		}
		opens := blank
		blank = false
		if !body { // what comes first after the headers is the sender's
			body = opens
			return isRuled(line)
		}
		s := Parse(line[:min(len(line), 2*wrapWidth)])
		signed = signed || len(line) <= longestFarewell && len(s.Words) <= 3 &&
			(s.Says("regards", "thanks", "thank", "cheers", "sincerely") || s.SaysFirst("best") && len(s.Words) == 1) || line == "--"
		return isRuled(line) || opens && resumes(s)
	})
}
