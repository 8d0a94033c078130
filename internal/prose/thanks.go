package prose

import (
	"slices"
	"strings"

	"github.com/mem-engine/mem/internal/text"
)

var (
	isPraise = text.Set(`amazing appreciate appreciated awesome beautiful beautifully best bravo brilliant cheers cool crushed dope
excellent exactly fab fabulous fantastic flawless flawlessly genius glad good gorgeous great haha hahaha happy helpful hero hooray impressed
impressive incredible kudos legend lifesaver lol love lovely magic magnificent nailed neat nice nicely outstanding perfect perfectly phew
rock rocks slick smashed solid splendid stellar sweet superb terrific thank thanks thx ty tysm well whoa woohoo wonderful worked works wow yay
charm better danke gracias merci obrigado grazie perfecto perfekt parfait genial спасибо отлично 谢 謝 棒 赞`)
	// goesWithPraise has no verb of command, and no word that denies, supposes or asks.
	goesWithPraise = text.Set(`a absolutely ah all am are aw awfully beaucoup bro buddy bunch damn did done dude everything feels finally
for freaking friend fucking god got hell help holy i i'm is it it's its jesus job just like look looked looking looks lot man many mate much muchas my
needed now oh ok okay omg on one pretty really seems shit so sounds spot stuff such super that that's thats the these this those ton totally truly
u very vielen wanted was way what work yeah yep yes you you're you've your 太 了 很 多 真`)
)

// OnlyThanks reports whether a message is praise or thanks and nothing else. Each of its
// clauses must be, so that "perfect, now push" and "nice but slow" are not.
func OnlyThanks(message string) bool {
	const longest = 160
	if len(message) > longest || strings.ContainsAny(message, "?？") {
		return false
	}
	s, praised := Parse(strings.ReplaceAll(strings.TrimSpace(message), "\n", ". ")), false
	for _, clause := range s.Clauses() {
		if len(clause) > 0 && clause[0].Text == "and" {
			clause = clause[1:]
		}
		for _, w := range withoutWhatIsPraised(clause) {
			word := unstretched(w.Text)
			if praised = praised || isPraise(word); w.Kind != Plain || !isPraise(word) && !goesWithPraise(word) {
				return false
			}
		}
	}
	// "What now" asks, and so does a bare "better".
	return praised && !s.Has(Negation) && !s.SaysFirst("better", "is", "are", "did") && (!s.Says("what") || s.Says("i", "a")) && s.Words[len(s.Words)-1].Text != "is"
}

// withoutWhatIsPraised takes the free words out of "thanks for the quick fix", "the new
// page looks great" and "you are a wizard".
func withoutWhatIsPraised(clause []Word) []Word {
	const longest = 3
	free := func(words []Word) bool {
		return len(words) <= longest && !slices.ContainsFunc(words, func(w Word) bool {
			return isOneOf(w, " now please but then next first second third last other one option approach plan idea old ")
		})
	}
	for i := 1; i+1 < len(clause); i++ {
		switch w, before := clause[i], clause[i-1]; {
		case isOneOf(w, " for on with ") && isOneOf(before, " thanks thx you job work done much lot ") && free(clause[i+1:]):
			return clause[:i]
		case isOneOf(w, " is are looks look works ") && isOneOf(clause[0], " the this that your ") && free(clause[:i]) &&
			!slices.ContainsFunc(clause[i:], func(w Word) bool { return w.Text == "better" || w.Text == "best" }):
			return clause[i:]
		case isOneOf(w, " a an ") && i+2 == len(clause) && (before.Text == "you're" || i == 2 && clause[0].Text == "you" && before.Text == "are"):
			return []Word{{Text: "legend"}}
		}
	}
	return clause
}

// unstretched returns "nice" for "niiice", and "cool" for "coool".
func unstretched(word string) string {
	if isPraise(word) || goesWithPraise(word) {
		return word
	}
	if short := string(slices.Compact([]rune(word))); isPraise(short) || goesWithPraise(short) {
		return short
	}
	for strings.Contains(word, "ooo") || strings.Contains(word, "eee") {
		word = strings.ReplaceAll(strings.ReplaceAll(word, "ooo", "oo"), "eee", "ee")
	}
	return word
}
