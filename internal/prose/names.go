package prose

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/lists"
)

// NameTerm returns the term for an identifier or a file, however it is
// qualified: a file is known by its base name, and a call by what is called.
func NameTerm(name string) Term {
	name, _, _ = strings.Cut(strings.ToLower(name), "(")
	if path.Ext(name) != "" {
		name, _, _ = strings.Cut(path.Base(name), ":")
	}
	return hash(name)
}

// Things returns what the sentence takes to exist: the [NameTerm] of each name
// and, unless it is an order or a denial, a term for each two or three words in a row.
func (s Sentence) Things() Terms {
	if s.Has(Removal) {
		return nil
	}
	things, phrases := namesIn(s.Words), !s.Has(Negation|Standing|Norm)
	var run []Term
	for _, w := range s.Words {
		if w.Opens || !w.Substantial() {
			run = run[:0]
		}
		if !phrases || !w.Substantial() {
			continue
		}
		for part := range strings.SplitSeq(w.Text, " ") {
			run = append(run, stemTerm(part))
			for length := 2; length <= min(len(run), longestThing); length++ {
				things = append(things, phraseTerm(run[len(run)-length:]))
			}
		}
	}
	return lists.Sorted(things)
}

// longestThing is the most words by which a thing without a name is known.
const longestThing = 3

func phraseTerm(words []Term) Term {
	var sum Term
	for _, word := range words {
		sum = sum*31 + word
	}
	return sum
}

func namesIn(words []Word) Terms {
	var names Terms
	for _, w := range words {
		// A name that is a common word may stand for many things.
		if w.Kind == Name && !w.ordinary {
			names = append(names, NameTerm(w.Text))
		}
	}
	return names
}

// Removed returns the [Sentence.Things] that the sentence says were removed or
// renamed, as in "Removed the old `parse` function", "`parse` was renamed" and
// "Drop the coupon banner". Removing a thing from somewhere leaves the thing
// itself, and does not count.
func (s Sentence) Removed() Terms {
	if !s.Has(Removal) || s.Has(Hedge|Condition) || s.Asks() {
		return nil
	}
	verb := s.Find(Removal)
	if slices.ContainsFunc(s.Words[:verb], func(w Word) bool { return w.Cues&(Negation|Norm) != 0 && w.Cues&Filler == 0 }) {
		return nil
	}
	if verb > 0 && isPassive(s.Words[verb-1].Text) {
		return namesIn(s.Words[max(0, verb-longestThing):verb])
	}
	if verb == len(s.Words)-1 && s.Words[verb].Opens && s.Words[0].Kind == Name && len(namesIn(s.Words)) == 1 && verb <= longestThing {
		return namesIn(s.Words) // "`parse` → remove"
	}
	object, partial := s.objectAt(verb + s.Words[verb].Span)
	if partial {
		return nil
	}
	for len(object) > 0 && isKindOfThing(object[len(object)-1].Text) {
		object = object[:len(object)-1]
	}
	if names := namesIn(object); slices.ContainsFunc(object, func(w Word) bool { return w.Kind == Name }) {
		if object[len(object)-1].Kind != Name {
			return nil // "the `parse` cache" is not `parse`
		}
		return names
	}
	if len(object) < 2 || len(object) > longestThing {
		return nil
	}
	terms := lists.Map(object, func(w Word) Term { return stemTerm(w.Text) })
	return Terms{phraseTerm(terms)}
}

// objectAt returns the words of the noun phrase that starts at i, and whether
// it speaks only of some uses of a thing.
func (s Sentence) objectAt(i int) (object []Word, partial bool) {
	for ; i < len(s.Words); i++ {
		switch w := s.Words[i]; {
		case isPartial(w.Text):
			// To remove a function from a file is to remove the function.
			return object, len(namesIn(object)) == 0 || !isKindOfThing(object[len(object)-1].Text)
		case len(object) == 0 && (w.Text == "the" || w.Text == "old" || w.Text == "unused"):
		case w.Text == "and" && len(namesIn(object)) > 0 && i+1 < len(s.Words) && s.Words[i+1].Kind == Name:
		case !w.Substantial() || w.Opens && w.Kind != Name && len(object) > 0:
			return object, false
		default:
			object = append(object, w)
		}
	}
	return object, false
}

func isPassive(word string) bool { return word == "was" || word == "were" || word == "been" }

func isPartial(word string) bool {
	switch word {
	case "from", "in", "inside", "on", "call", "calls", "import", "imports", "check", "duplicate", "redundant", "reference", "references":
		return true
	}
	return false
}

// isKindOfThing reports whether the word only says what kind of thing the words before it name.
func isKindOfThing(word string) bool {
	switch strings.TrimSuffix(word, "s") {
	case "ui", "view", "feature", "support", "logic", "code", "system", "component", "page", "module", "command", "function", "method",
		"constant", "field", "file", "helper", "struct", "type", "variable", "package", "flag", "option", "entirely", "completely":
		return true
	}
	return word == "class"
}

// IsUpkeep reports whether a name is that of a test, a file of tests or a document.
func IsUpkeep(name string) bool {
	if !strings.Contains(name, "test") {
		return strings.HasSuffix(name, ".md") || strings.Contains(name, ".spec.")
	}
	return strings.HasPrefix(name[strings.LastIndexByte(name, '/')+1:], "test") || strings.Contains(name, "_test") || strings.Contains(name, ".test.")
}

// Parts splits an identifier at underscores and changes of case. A plain word
// has no parts, and neither has encoded data.
func Parts(word string) []string {
	const longest = 40
	if len(word) > longest && !strings.Contains(word, "_") && hasDigit(word) {
		return nil
	}
	var found []string
	for piece := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '_' }) {
		start, previous := 0, rune(0)
		for i, r := range piece {
			if i > 0 && unicode.IsUpper(r) && startsPart(previous, piece[i:]) {
				found, start = append(found, piece[start:i]), i
			}
			previous = r
		}
		found = append(found, piece[start:])
	}
	if len(found) < 2 {
		return nil
	}
	return found
}

// startsPart reports whether the capital that rest starts with is the "D" of "parseDate" or of
// "HTTPDate", and not of "IDs".
func startsPart(previous rune, rest string) bool {
	_, size := utf8.DecodeRuneInString(rest)
	next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(rest[size:], "s"))
	return !unicode.IsUpper(previous) || unicode.IsLower(next)
}

// Identifiers returns the names in the sentence that code would have, as they are written:
// those of one word that is not plain English, without a call's brackets or a line number.
func (s Sentence) Identifiers() (names []string) {
	for _, w := range s.Words {
		if w.Kind != Name || w.ordinary {
			continue
		}
		name := strings.TrimPrefix(s.Text[w.At:], "`")
		name, _, _ = strings.Cut(name[:min(len(name), len(w.Text))], "(")
		if name, _, _ = strings.Cut(name, ":"); len(name) > 3 && !strings.Contains(name, " ") && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
