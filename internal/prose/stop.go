package prose

import (
	"strings"

	"github.com/mem-engine/mem/internal/text"
)

// The stop list has two parts. Function words only hold a sentence together.
// Light words say nothing of its subject either, but someone may search for
// one, as in "make test", and one may be all that tells two rules apart.
const (
	functionWords = `
a about also am an and any anything are as at be been being but by can could did didn't do does doesn't doing don't dont
ever for from had has have having he her here here's him his how i i'd i'll i'm i've if in into is isn't it it's its just
many me might much must my no not of on or our please she should so some something than that that's the their them then
there there's these they they're this those to us was wasn't we we'd we'll we're we've were what what's when where which
who whom whose why will with would you you'll you're you've your`
	lightWords = `
above actually after again all already always another anymore aren't back basically because before both can't cannot
couldn't currently done down each either else etc even every everything few get gets getting going good got hasn't haven't
however instead itself keep know let let's lets like little look made make makes may maybe more most need needed needs
never nor now off oh ok okay once one ones only onto other ours out over own pls quite rather really right same see
shouldn't since still such sure take thank thanks thing things think though through too under unless until up use used
uses using very via want wanted wants way well weren't whenever whether while whole within without won't wouldn't yeah
yes yet el la los las un una de del en que y por para con es se der die das und ist ein eine nicht mit für zu den le les
des du et est une pour`
)

// IsFunctionWord reports whether a word in lower case is one such as "the" or "how".
func IsFunctionWord(word string) bool {
	word = strings.ReplaceAll(word, "’", "'")
	before, _, _ := strings.Cut(word, "'") // the "who" of "who's"
	return isFunctionWord(word) || isFunctionWord(before) && !strings.HasSuffix(word, "'t")
}

var isFunctionWord = text.Set(functionWords)
