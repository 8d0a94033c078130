package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzFlagsFirst(f *testing.F) {
	f.Add("--json,search,a b,--limit,3,--,--level")
	f.Add("help,contract,set,--skill=x")
	commands := newApp().Commands
	f.Fuzz(func(t *testing.T, line string) {
		args := strings.Split(line, ",")
		ordered, err := flagsFirst(commands, args)
		if err != nil {
			require.ErrorAs(t, err, new(usageError))
			return
		}
		if !slices.Contains(ordered, "--help") {
			words := func(list []string) []string {
				return slices.DeleteFunc(slices.Sorted(slices.Values(list)), func(arg string) bool { return arg == "--" })
			}
			require.ElementsMatch(t, words(args), words(ordered))
		}
	})
}
