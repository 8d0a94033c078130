package prose

import (
	"strings"
	"sync"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// Stem returns the English stem of a lower-case word. A word with a digit or a
// letter beyond ASCII is its own stem.
func Stem(word string) string {
	if len(word) < 3 || strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return word
	}
	if base, ok := irregulars()[word]; ok {
		word = base
	}
	if !mayHaveSuffix(word) {
		return word
	}
	return snowball(word)
}

func snowball(word string) string {
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// mayHaveSuffix spares the stemmer the words that end as none of its suffixes do.
func mayHaveSuffix(word string) bool {
	switch word[len(word)-1] {
	case 's', 'e', 'y', 'i':
		return true
	}
	switch word[len(word)-2:] {
	case "ed", "ng", "er", "or", "on", "nt", "ic", "sm", "al", "ul", "ll":
		return true
	}
	return false
}

// irregulars maps the forms that no suffix rule reaches to their base. People
// ask "what did we choose" of a text that says "chose". Forms that are also
// other words, such as "left" and "bit", are not listed.
var irregulars = sync.OnceValue(func() map[string]string {
	const forms = `become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought
		catch:caught child:children choose:chose,chosen come:came deal:dealt draw:drew,drawn drive:drove,driven
		eat:ate,eaten fall:fell,fallen feed:fed feel:felt find:found fly:flew,flown forget:forgot,forgotten
		freeze:froze,frozen get:got,gotten give:gave,given go:went,gone,goes grow:grew,grown hang:hung hear:heard
		hide:hid,hidden hold:held index:indices keep:kept know:knew,known lead:led learn:learnt lose:lost make:made
		mean:meant meet:met override:overrode,overridden overwrite:overwrote,overwritten pay:paid person:people
		rebuild:rebuilt rerun:reran rewrite:rewrote,rewritten run:ran say:said see:saw,seen sell:sold send:sent
		show:shown shrink:shrank,shrunk sleep:slept speak:spoke,spoken spend:spent stand:stood stick:stuck
		take:took,taken teach:taught tell:told think:thought throw:threw,thrown understand:understood
		undo:undid,undone wake:woke,woken win:won write:wrote,written`
	bases := map[string]string{}
	for family := range strings.FieldsSeq(forms) {
		base, list, _ := strings.Cut(family, ":")
		for form := range strings.SplitSeq(list, ",") {
			bases[form] = base
		}
	}
	return bases
})

// DropClitic makes "user's" into "user" and "don't" into "dont". The search index holds what it gives.
func DropClitic(word string) string {
	at := strings.LastIndexByte(word, '\'')
	if at < 0 {
		return word
	}
	switch strings.ToLower(word[at+1:]) {
	case "s", "m", "d", "ll", "re", "ve":
		return word[:at]
	case "t":
		return word[:at] + word[at+1:]
	}
	return word
}
