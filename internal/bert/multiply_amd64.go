package bert

import "golang.org/x/sys/cpu"

func vectorKernels() (usable []kernel) {
	if cpu.X86.HasAVX512F {
		usable = append(usable, kernel{"AVX-512", 8, 32, tileAVX512})
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		usable = append(usable, kernel{"AVX2", 4, 16, tileAVX2})
	}
	return usable
}

//go:noescape
func tileAVX512(out, a, in []float32, rowStep, columnStep, depth int)

//go:noescape
func tileAVX2(out, a, in []float32, rowStep, columnStep, depth int)
