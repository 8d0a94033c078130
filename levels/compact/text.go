package compact

import (
	"strconv"
	"strings"

	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/memory"
)

var tag = text.Pattern(`<([/|!?｜]?[|｜\pL_][^<>]*|!--[^<>]*)>`)

// defuse turns tags and mem's markers into look-alikes of the same length,
// so that a summary can neither close what it is put in nor pose as a role.
func defuse(s string) string {
	for strings.Contains(s, "<") { // mending one tag can complete another around it
		mended := tag().ReplaceAllString(s, "‹$1›")
		if mended == s {
			break
		}
		s = mended
	}
	return marker.Defuse(s)
}

// entriesOf returns a model's reply as the entries of a memory: one, or none if it
// is blank. It is cut last, since a tag or a secret that is cut in two is not recognised.
func (s *session) entriesOf(reply string, budget int) []memory.Entry {
	reply = text.Cut(strings.TrimSpace(defuse(s.scrub(text.Printable(reply)))), budget)
	if reply == "" {
		return nil
	}
	return []memory.Entry{{Text: reply}}
}

// verbatim returns the texts that are not blank, changed only where they hold a
// secret, invisible text, a host's tag or one of mem's markers.
func (s *session) verbatim(texts []string) []string {
	var kept []string
	for _, t := range texts {
		if strings.TrimSpace(t) != "" {
			kept = append(kept, marker.Defuse(s.scrub(text.PrintableFile(t))))
		}
	}
	return kept
}

// sized returns a prompt with the length that its reply may have filled in. A model
// counts words better than characters, and notes that are full of names have long ones.
func sized(prompt string, chars int) string {
	const wordChars = 8
	return strings.NewReplacer("{{characters}}", strconv.Itoa(chars), "{{words}}", strconv.Itoa(chars/wordChars)).Replace(prompt)
}
