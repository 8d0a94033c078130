// Package steady has arithmetic that gives the same bits on every processor, which
// the exponentials and logarithms of package math do not.
//
// Its callers must also keep a product from being fused with a sum, as some
// processors do, by converting the product: float32(a*b) + c.
package steady

import "math"

// Logistic turns log odds into a probability.
func Logistic(odds float32) float32 {
	e := 1 + float64(math.Abs(float64(odds))/1024)
	for range 10 {
		e = float64(e * e)
	}
	if odds < 0 {
		return float32(1 / (1 + e))
	}
	return float32(1 - 1/(1+e))
}

// Log2 is within 0.01 of the binary logarithm of a positive number, and exact at powers of two.
func Log2(x float64) float64 {
	fraction, exponent := math.Frexp(x)
	f := float64(2*fraction) - 1
	return float64(exponent-1) + f + float64(0.3466*f*(1-f))
}
