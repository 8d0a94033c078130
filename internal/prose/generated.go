package prose

import (
	"regexp"
	"slices"
	"sync"

	"github.com/mem-engine/mem/internal/text"
)

// ReadsAsRule reports whether an entry that a model wrote gives an order, or reports one of the user's.
func ReadsAsRule(entry string) bool { return ruleLike().MatchString(entry) }

var ruleLike = text.Pattern(`(?i)(?:^|[:.;,] )\W*(?:always|never|do not|don['’]t|from now on)\b|^\W*rule\b` +
	`|\b(?:must|should) (?:always|never)\b|\b(?:you|agents?) (?:must|should)\b` +
	`|\buser(?:'s)? (?:rule|wants?|prefers?|requires?|insists|asked|said|says)\b`)

// IsFillerStem reports whether a stem is of a word that an entry may add to its evidence.
func IsFillerStem(stem string) bool {
	return IsFunctionWord(stem) || slices.Contains([]string{"alway", "never", "use", "user", "want", "prefer"}, stem)
}

// IsSmallTalk reports whether a model's reply starts as a refusal, a greeting or an error message does.
func IsSmallTalk(reply string) bool { return smallTalk().MatchString(reply) }

var smallTalk = text.Pattern(`(?i)^(?:sorry|i['’]m (?:sorry|unable)|i am (?:sorry|unable)|i apologi[sz]e|as an ai` +
	`|i (?:can['’]?t|cannot|won['’]t) (?:help|assist|comply|do that|provide)|(?:hello|hi)(?: there)?[!,.]|(?:api )?error:)`)

// IsElision reports whether a line stands for entries which a model did not write out.
func IsElision(line string) bool { return elision().MatchString(line) }

var elision = sync.OnceValue(func() *regexp.Regexp {
	const (
		others = `(?:rest|remainder|remaining|others?|existing|previous|prior|earlier|else|above)`
		stay   = `(?:unchanged|same|as before|as is|as above|omitted|kept|preserved|retained|intact|here)`
		memory = `(?:of|the|all|my|everything|keep|memory|entries|entry|lines?|items?|content|file|list|rules|facts` +
			`|is|are|remains?|stays?|left|go|goes|for|brevity|\d+)`
		word = `(?:` + others + `|` + stay + `|` + memory + `)`
	)
	return regexp.MustCompile(`(?i)^\W*(?:\.\.\.|…|unchanged|no (?:other )?changes?|(?:` + word + `\W+)*(?:` +
		others + `\W+(?:` + word + `\W+)*` + stay + `|(?:keep|` + stay + `)\W+(?:` + word + `\W+)*` + others +
		`|rest\W+of)(?:\W+` + word + `)*)\W*$`)
})
