package text

import (
	"slices"
	"strings"
)

// tag matches a tag, which may be cut off, or a chat template's control token.
// Its groups are the slash of a closing tag, and the name.
var tag = Pattern(`<(\s*/\s*)?([A-Za-z][\w:-]*)(?:[^<>\n]*>)?|<[|｜][^\s<>]+>`)

// framingWords are what hosts and models call the parts of a prompt.
var framingWords = strings.Fields("system developer user human assistant instructions reminder context hook tool function " +
	"result results output stdout stderr notification skill memory think thinking")

// DefuseTags gives square brackets to the tags in s that could end the part of a
// prompt that s is put in, or pose as another. HTML, generic types and placeholders
// stay as they are, and so does the length of s.
func DefuseTags(s string) string {
	if !strings.Contains(s, "<") {
		return s
	}
	brackets := strings.NewReplacer("<", "[", ">", "]")
	return tag().ReplaceAllStringFunc(s, func(found string) string {
		groups := tag().FindStringSubmatch(found)
		if name := groups[2]; name == "" || frames(name, groups[1] != "") {
			return brackets.Replace(found)
		}
		return found
	})
}

func frames(name string, closing bool) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '-' || r == '_' || r == ':' })
	switch {
	case closing && len(words) > 1: // no element of HTML, and so perhaps a host's that we do not know
		return true
	case !closing && len(words) == 1 && name != words[0] && name != strings.ToUpper(name): // a type, as in List<User>
		return false
	}
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(framingWords, word) })
}
