package search

import (
	"math"
	"math/bits"
	"slices"

	"github.com/mem-engine/mem/memory"
)

// Key is what the index knows a row by. It packs the row's number with its role
// and its size, so that every match can be scored without looking any row up.
type Key int64

// roles gives each role its code in a key, so its order is part of the index's
// format. What people and agents said counts for more than what tools did.
var roles = [...]struct {
	role   memory.Role
	weight float32
}{
	{"", 1},
	{memory.RoleUser, 1},
	{memory.RoleAssistant, 1},
	{memory.RolePlan, 1},
	{memory.RoleNote, 1},
	{memory.RoleDocument, 1},
	{memory.RoleCommit, 1},
	{memory.RoleSummary, 0.8},
	{memory.RoleCall, 0.65},
	{memory.RoleResult, 0.6},
}

// KeyOf returns the key of row number n, which has the given number of distinct terms.
func KeyOf(n int64, role memory.Role, terms int) Key {
	code := 0
	for i := range roles {
		if roles[i].role == role {
			code = i
		}
	}
	return Key(n<<8 | int64(code)<<4 | int64(min(bits.Len(uint(terms)), 15)))
}

// Row returns the row's number.
func (k Key) Row() int64 { return int64(k >> 8) }

func (k Key) code() int { return min(int(k>>4&15), len(roles)-1) }

// In reports whether the row has one of the roles.
func (k Key) In(wanted []memory.Role) bool { return slices.Contains(wanted, roles[k.code()].role) }

// sizeWeights returns what a match is worth in a row of each size. A long row
// holds many words by chance. A very short one has no advantage, as it has in
// BM25, because it seldom tells anything.
func sizeWeights() (weights [16]float32) {
	const paragraph = 6 // the size of a row with 32 to 63 terms
	for size := range weights {
		weights[size] = float32(math.Pow(0.87, float64(max(size-paragraph, 0))) * math.Pow(0.96, float64(max(paragraph-size, 0))))
	}
	return weights
}
