package ledger

import (
	"bytes"
	_ "embed"
	"encoding/binary"
	"sync"

	"github.com/mem-engine/mem/internal/steady"
)

const (
	// Depth is the number of questions that a tree asks.
	Depth = 4
	// Trees is the number of trees in a forest.
	Trees = 150
)

// Tree is a complete binary tree, in breadth-first order. A fork goes right if
// its sign is above its limit.
type Tree struct {
	Signs, Limits [1<<Depth - 1]uint8
	// Leaves are log odds, in units of 1/[LeafUnit].
	Leaves [1 << Depth]int16
}

// LeafUnit is the leaf that adds one to the log odds.
const LeafUnit = 4096

var _ [Depth]int = [4]int{} // Leaf takes four steps

// Leaf returns the index of the leaf that the signs lead to.
func (t *Tree) Leaf(signs *Signs) int {
	next := func(at int) int { return 2*at + 1 + int(ofBool(signs[t.Signs[at]] > t.Limits[at])) }
	return next(next(next(next(0)))) - len(t.Signs) // a loop to Depth takes twice as long
}

// Forest is boosted trees, whose leaves add up.
type Forest [Trees]Tree

// Chance returns the probability that the forest gives the signs.
func (f *Forest) Chance(signs *Signs) float32 {
	sum := 0
	for i := range f {
		sum += int(f[i].Leaves[f[i].Leaf(signs)])
	}
	return steady.Logistic(float32(sum) / LeafUnit)
}

// Judges are the forests that rank statements. Their file is this value, in little-endian order.
type Judges struct {
	// Lasts gives the chance that a statement says something lasting, and Worth
	// how much every session would gain from it as it stands.
	Lasts, Worth Forest
}

//go:embed judges.bin
var judges []byte

// Trained returns the judges that are built in.
var Trained = sync.OnceValue(func() *Judges {
	var j Judges
	if err := binary.Read(bytes.NewReader(judges), binary.LittleEndian, &j); err != nil {
		panic("judges.bin does not fit this code, and must be trained again: " + err.Error())
	}
	return &j
})
