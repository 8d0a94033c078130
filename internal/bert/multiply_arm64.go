package bert

func vectorKernels() []kernel { return []kernel{{"NEON", 4, 16, tileNEON}} }

//go:noescape
func tileNEON(out, a, in []float32, rowStep, columnStep, depth int)
