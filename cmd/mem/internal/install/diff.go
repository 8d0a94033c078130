package install

import (
	"slices"
	"strings"
)

// Diff returns the lines that the change removes and adds, marked "-" and "+".
// It leaves out the lines around them, since settings files hold keys.
func (c Change) Diff() string {
	old, changed := slices.Collect(strings.Lines(string(c.Old))), slices.Collect(strings.Lines(string(c.New)))
	for len(old) > 0 && len(changed) > 0 && alike(old[0], changed[0]) {
		old, changed = old[1:], changed[1:]
	}
	for len(old) > 0 && len(changed) > 0 && alike(old[len(old)-1], changed[len(changed)-1]) {
		old, changed = old[:len(old)-1], changed[:len(changed)-1]
	}
	// common[i][j] is how many lines old[i:] and changed[j:] can keep.
	common := make([][]int32, len(old)+1)
	common[len(old)] = make([]int32, len(changed)+1)
	for i := len(old) - 1; i >= 0; i-- {
		common[i] = make([]int32, len(changed)+1)
		for j := len(changed) - 1; j >= 0; j-- {
			if common[i][j] = max(common[i+1][j], common[i][j+1]); alike(old[i], changed[j]) {
				common[i][j] = common[i+1][j+1] + 1
			}
		}
	}
	var diff strings.Builder
	for i, j := 0, 0; i < len(old) || j < len(changed); {
		switch {
		case i < len(old) && j < len(changed) && alike(old[i], changed[j]):
			i, j = i+1, j+1
		case j == len(changed) || i < len(old) && common[i+1][j] >= common[i][j+1]:
			diff.WriteString("- " + strings.TrimRight(old[i], "\r\n") + "\n")
			i++
		default:
			diff.WriteString("+ " + strings.TrimRight(changed[j], "\r\n") + "\n")
			j++
		}
	}
	return diff.String()
}

// alike reports whether two lines differ by no more than the comma that a new item needs before it.
func alike(a, b string) bool { return strings.TrimRight(a, ",\r\n") == strings.TrimRight(b, ",\r\n") }
