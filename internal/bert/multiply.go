package bert

// matrix is a view of numbers in which the one at (r, c) is values[r*rowStep+c*columnStep].
type matrix struct {
	values              []float32
	rowStep, columnStep int
}

// kernel multiplies and adds one tile of a panel, which it holds in registers.
// Nearly all the time of embedding is spent in it.
type kernel struct {
	name          string
	height, width int
	// tile adds a[r*rowStep+c*columnStep] * in[c*lanes+l] to out[r*lanes+l], for
	// each r below height, l below width, and c below depth, which is at least 1.
	tile func(out, a, in []float32, rowStep, columnStep, depth int)
}

// tallestTile is a multiple of every kernel's height.
const tallestTile = 8

// kernels are those that this processor can run, the fastest first.
var kernels = append(vectorKernels(), kernel{"portable", 4, 2, tilePortable})

// multiplyAdd adds the product of a and in to out, in the first used lanes at
// least. The height of out is a multiple of [tallestTile].
func multiplyAdd(out panel, a matrix, in panel, used int) {
	k, height, depth := kernels[0], out.height(), in.height()
	_ = a.values[(height-1)*a.rowStep+(depth-1)*a.columnStep] // assembly checks no bounds
	for r := 0; r < height; r += k.height {
		tile := out.rows(r, r+k.height)
		for lane := 0; lane < used; lane += k.width {
			k.tile(tile[lane:], a.values[r*a.rowStep:], in[lane:], a.rowStep, a.columnStep, depth)
		}
	}
}

func tilePortable(out, a, in []float32, rowStep, columnStep, depth int) {
	a0, a1, a2, a3 := a, a[rowStep:], a[2*rowStep:], a[3*rowStep:]
	var s00, s01, s10, s11, s20, s21, s30, s31 float32
	for c := range depth {
		at, x0, x1 := c*columnStep, in[c*lanes], in[c*lanes+1]
		s00, s01 = s00+a0[at]*x0, s01+a0[at]*x1
		s10, s11 = s10+a1[at]*x0, s11+a1[at]*x1
		s20, s21 = s20+a2[at]*x0, s21+a2[at]*x1
		s30, s31 = s30+a3[at]*x0, s31+a3[at]*x1
	}
	for r, sums := range [...][2]float32{{s00, s01}, {s10, s11}, {s20, s21}, {s30, s31}} {
		out[r*lanes] += sums[0]
		out[r*lanes+1] += sums[1]
	}
}
