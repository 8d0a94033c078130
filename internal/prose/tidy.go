package prose

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/mem-engine/mem/internal/text"
)

// Openings that place a sentence in its conversation, and say nothing once it is out of it.
const (
	// labels are followed by a colon or a dash.
	labels = `fix|the fix|critical fix|bug fix|result|solution|the solution|summary|goal|approach|decision|key insight|
		the key insight|key invariant|key change|the key change|new behavior|new behaviour|root cause|the root cause|cause|
		problem|the problem|issue|the issue|diagnosed the issue|the issue is|the problem is|the real issue is|
		the real problem is|the root cause is|remember|important|todo|to do|todo for later|recommendation`
	// preambles run straight into a clause.
	preambles = `the issue is that|the issue was that|the problem is that|the problem was that|the real issue is that|
		the real problem is that|the root cause is that|the root cause was that|the key insight is that|
		we tested and found that|we found that|i found that`
	// credits come before the verb of a report.
	credits = `i've successfully|i have successfully|i successfully|successfully|i've also|i also|i've now|i've|i have|i`
	// requests come before the verb of what is asked for or offered.
	requests = `can you also|can you please|could you please|can you|could you|can we also|can we|could we|i wonder if we can|
		i wonder if we could|would you like me to|do you want me to|want me to|shall i|should i|i suggest that we|
		i suggest we|i'd suggest we|i recommend that we|i recommend we|i'd recommend we|i propose we|my recommendation is to`
	// advice comes before the name of what is advised.
	advice = `i'd suggest|i suggest|i'd recommend|i recommend|i propose|i'd go with|my recommendation is`
)

// Tidy returns a sentence as it should read alone: without a label such as
// "Fix:", a preamble such as "the issue is that" or the "I've successfully" of
// a report, and with a capital. It adds no word.
func Tidy(sentence string) string {
	if rest, ok := cutOpening(sentence, labels, ": ", " - ", " — "); ok {
		sentence = rest
	}
	if lead, rest, found := strings.Cut(sentence, ": "); found && strings.HasPrefix(lead, "I") {
		if s := Parse(lead); s.Starts(Person) && s.Has(Cause) && s.Names() == 0 { // "I found the root cause: …"
			sentence = rest
		}
	}
	if rest, ok := cutOpening(sentence, preambles, " "); ok {
		sentence = rest
	}
	if rest, ok := cutOpening(sentence, credits, " "); ok && Parse(rest).Starts(Done) {
		sentence = rest
	}
	return capitalize(withoutLineNumbers(sentence))
}

// noteRequest matches the "Add to AGENTS.md that" before what an agent is asked to write down.
var noteRequest = text.Pattern(`(?i)^(?:make a note|(?:add|note|put|write|document)(?: (?:an? )?(?:learning|lesson|note|rule))? (?:to|in|into) (?:our |the |your )?(?:instructions|memory|\S+\.md)) (?:that|to) `)

// updateRequest matches "Update AGENTS.md to", which may as well come before an edit as before a rule.
var updateRequest = text.Pattern(`(?i)^update \S+\.md to (?:say (?:that )?)?`)

// Noted returns what a sentence asks to have written down, or else the sentence.
func Noted(sentence string) string {
	if at := noteRequest().FindStringIndex(sentence); at != nil {
		return capitalize(sentence[at[1]:])
	}
	if at := updateRequest().FindStringIndex(sentence); at != nil && Parse(sentence[at[1]:]).IsStandingOrder() {
		return capitalize(sentence[at[1]:])
	}
	return sentence
}

// Unasked returns what a request or a proposal is for: "Add a cache." for "Shall I add a cache?".
func Unasked(sentence string) string {
	if rest, ok := cutOpening(sentence, advice, " "); ok && !strings.HasPrefix(rest, "we ") && !strings.HasPrefix(rest, "that we ") {
		return capitalize(strings.TrimPrefix(rest, "just "))
	}
	rest, ok := cutOpening(sentence, requests, " ")
	if !ok || strings.HasPrefix(rest, "not ") {
		return sentence
	}
	if strings.Index(rest, "?") == len(rest)-1 {
		rest = strings.TrimSuffix(rest, "?") + "."
	}
	rest, _ = cutOpening(rest, "just|maybe|perhaps", " ")
	return upperFirst(rest)
}

// cutOpening removes the first of the openings that starts the sentence and is followed by one of the separators.
func cutOpening(sentence, openings string, separators ...string) (string, bool) {
	for opening := range strings.SplitSeq(openings, "|") {
		opening = strings.TrimSpace(opening)
		if strings.HasPrefix(sentence, "I’") {
			opening = strings.Replace(opening, "'", "’", 1)
		}
		if len(sentence) <= len(opening) || !strings.EqualFold(sentence[:len(opening)], opening) {
			continue
		}
		for _, separator := range separators {
			if rest, ok := strings.CutPrefix(sentence[len(opening):], separator); ok && rest != "" {
				return rest, true
			}
		}
	}
	return sentence, false
}

var lineNumbers = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` \(lines? ~?\d[\d, –-]*\)`) })

// withoutLineNumbers removes a "(line 40)", which the next edit makes false.
func withoutLineNumbers(sentence string) string {
	if !strings.Contains(sentence, " (line") {
		return sentence
	}
	return lineNumbers().ReplaceAllString(sentence, "")
}

// capitalize gives a capital to a first word that is plainly English. Any other
// may be a program's name, such as npm, which has none.
func capitalize(sentence string) string {
	if first, _ := utf8.DecodeRuneInString(sentence); !unicode.IsLower(first) {
		return sentence
	}
	const verbs = " add run write update review check read remove put create commit push merge delete avoid stop "
	w := Parse(sentence).Words[0]
	inflected := slices.ContainsFunc([]string{"ed", "ing", "ion", "ly", "ment", "ate", "id", "s"}, func(ending string) bool {
		return len(w.Text) > len(ending)+3 && strings.HasSuffix(w.Text, ending)
	})
	if w.Kind != Plain || w.Cues == 0 && !inflected && !isOneOf(w, verbs) || strings.ContainsAny(w.Text, "-/") {
		return sentence
	}
	return upperFirst(sentence)
}

func upperFirst(s string) string {
	_, size := utf8.DecodeRuneInString(s)
	return strings.ToUpper(s[:size]) + s[size:]
}
