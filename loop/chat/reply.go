package chat

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/internal/tokens"
)

// verdict is a reply to a gated turn, parsed.
type verdict struct {
	update, exit bool
	// lines are the lines of the update that are not blank.
	lines []string
}

var (
	checkTag = text.Pattern(`(?is)<check>(.*?)</check>`)
	// The update runs to the last closing tag, since an entry may mention one.
	updateTag = text.Pattern(`(?is)<update>(.*)</update>`)
	nextTag   = text.Pattern(`(?is)<next>(.*?)</next>`)
)

// parseVerdict reads the paper's tags, or the JSON object that stands for them
// under a schema. Chatter and code fences around either are ignored.
func parseVerdict(answer string) (verdict, error) {
	if thought, rest, ok := strings.Cut(answer, "</think>"); ok && checkTag().MatchString(rest) && !updateTag().MatchString(thought) {
		answer = rest
	}
	check, update, next, ok := jsonParts(answer)
	if !ok {
		check, update, next = taggedParts(answer)
	}

	var v verdict
	switch gate(check) {
	case "yes":
		v.update = true
	case "no":
	default:
		return v, badReply(fmt.Sprintf("it had no <check> with yes or no (it began %q)", excerpt(tokens.Prefix(answer, 25))))
	}
	if v.update && update == nil {
		return v, badReply("it said yes and had no whole <update>")
	}
	switch gate(next) {
	case "end":
		v.exit = true
	case "continue":
	default:
		return v, badReply("it had no <next> with continue or end")
	}
	for _, line := range update {
		if line = strings.TrimSpace(line); v.update && line != "" && !strings.HasPrefix(line, "```") {
			v.lines = append(v.lines, line)
		}
	}
	return v, nil
}

func gate(value string) string { return strings.ToLower(strings.Trim(value, " \t\r\n.*\"'`")) }

// taggedParts returns a nil update if the tag is missing.
func taggedParts(answer string) (check string, update []string, next string) {
	if at := updateTag().FindStringSubmatchIndex(answer); at != nil {
		update = strings.Split(answer[at[2]:at[3]], "\n")
		answer = answer[:at[0]] + answer[at[1]:]
	}
	if match := checkTag().FindStringSubmatch(answer); match != nil {
		check = match[1]
	}
	if match := nextTag().FindStringSubmatch(answer); match != nil {
		next = match[1]
	}
	return check, update, next
}

func jsonParts(answer string) (check string, update []string, next string, ok bool) {
	var object struct {
		Check, Next string
		Update      []jsonLine
	}
	start := strings.IndexByte(answer, '{')
	if start < 0 || strings.Contains(answer[:start], "<") || json.NewDecoder(strings.NewReader(answer[start:])).Decode(&object) != nil {
		return "", nil, "", false
	}
	update = lists.Map(object.Update, func(line jsonLine) string { return string(line) })
	return object.Check, update, object.Next, object.Check != ""
}

// jsonLine is a line of an update, which a schema gives as a string or as an edit's parts.
type jsonLine string

func (l *jsonLine) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(l)) == nil {
		return nil
	}
	var e struct {
		Op, Text      string
		Entry         int
		Entries, Cite []int
	}
	if err := json.Unmarshal(data, &e); err != nil {
		return err
	}
	if len(e.Entries) == 0 {
		e.Entries = []int{e.Entry}
	}
	line := e.Op
	for _, number := range e.Entries {
		if e.Op != string(add) {
			line += fmt.Sprintf(" M%d", number)
		}
	}
	*l = jsonLine(fmt.Sprintf("%s %v: %s", line, e.Cite, e.Text))
	return nil
}
