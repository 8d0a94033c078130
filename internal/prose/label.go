package prose

import "strings"

// The labels of a request that is a rule only because it was made again.
const (
	AskedTwice = "Asked twice: "
	OftenAsked = "Often asked: "
)

// Unlabelled returns an entry without such a label.
func Unlabelled(entry string) string {
	return strings.ReplaceAll(strings.ReplaceAll(entry, AskedTwice, ""), OftenAsked, "")
}
