package bert

import (
	"math"
	"slices"
	"sync"
)

// lanes is the number of tokens that are worked on side by side.
const lanes = 32

// panel is a matrix with a row for each feature and a column, or lane, for each
// of [lanes] tokens. A vector instruction then applies one weight to many
// tokens, so the weights can be read one by one, in whatever order they lie.
// Lanes do not affect each other, and one that is not in use may hold anything.
type panel []float32

func newPanel(rows int) panel { return make(panel, rows*lanes) }

func (p panel) height() int { return len(p) / lanes }

func (p panel) rows(from, to int) panel { return p[from*lanes : to*lanes] }

// dense is a fully connected layer. Its weights have a row for each output.
type dense struct{ weights, bias []float32 }

var ones = panel(slices.Repeat([]float32{1}, lanes))

// add adds the layer's output to out, in the first used lanes at least.
func (d dense) add(out, in panel, used int) {
	multiplyAdd(out, matrix{d.bias, 1, 1}, ones, used)
	multiplyAdd(out, matrix{d.weights, in.height(), 1}, in, used)
}

func (d dense) set(out, in panel, used int) {
	clear(out)
	d.add(out, in, used)
}

// normalization gives each token's features a mean of 0 and a variance of 1, and then scales and shifts them.
type normalization struct {
	scale, shift []float32
	epsilon      float32
}

func (n normalization) apply(p panel) {
	height := float32(p.height())
	for lane := 0; lane < lanes; lane += 2 { // two at once, so that neither waits for its last sum
		var sum0, sum1, squares0, squares1 float32
		for i := lane; i+1 < len(p); i += lanes {
			x0, x1 := p[i], p[i+1]
			sum0, sum1, squares0, squares1 = sum0+x0, sum1+x1, squares0+x0*x0, squares1+x1*x1
		}
		mean0, mean1 := sum0/height, sum1/height
		by0, by1 := n.inverseDeviation(squares0/height-mean0*mean0), n.inverseDeviation(squares1/height-mean1*mean1)
		for f, scale := range n.scale {
			x, shift := (*[2]float32)(p[f*lanes+lane:]), n.shift[f]
			x[0], x[1] = (x[0]-mean0)*by0*scale+shift, (x[1]-mean1)*by1*scale+shift
		}
	}
}

func (n normalization) inverseDeviation(variance float32) float32 {
	return float32(1 / math.Sqrt(float64(max(variance, 0)+n.epsilon)))
}

// table holds a function's values from -8 to 8, at steps so fine that the
// nearest will do. Beyond those ends the function must be all but flat.
type table [4096]float32

const tableSteps = len(table{}) / 16 // for each unit

func tabulate(f func(float64) float64) func() *table {
	return sync.OnceValue(func() *table {
		var t table
		for i := range t {
			t[i] = float32(f(float64(i-len(t)/2) / float64(tableSteps)))
		}
		return &t
	})
}

func (t *table) at(x float32) float32 {
	return t[min(max(int(x*float32(tableSteps)+(float32(len(t)/2)+0.5)), 0), len(t)-1)]
}

var (
	normalCDF = tabulate(func(x float64) float64 { return (1 + math.Erf(x/math.Sqrt2)) / 2 })
	// exponential is only asked for 8 or less, and its scale does not matter.
	exponential = tabulate(math.Exp)
)

func gelu(p panel) {
	cdf := normalCDF()
	for i, x := range p {
		p[i] = x * cdf.at(x)
	}
}

// softmax turns one lane of scores into shares that add up to 1.
func softmax(shares, scores panel, lane int, scale float32) {
	top := scores[lane]
	for i := lane; i < len(scores); i += lanes {
		top = max(top, scores[i])
	}
	exp, sum := exponential(), float32(0)
	for i := lane; i < len(scores); i += lanes {
		shares[i] = exp.at(8 + (scores[i]-top)*scale)
		sum += shares[i]
	}
	for i, by := lane, 1/sum; i < len(shares); i += lanes {
		shares[i] *= by
	}
}
