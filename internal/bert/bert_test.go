package bert

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/testenv"
)

func openModel(t testing.TB) *Model {
	m, err := Open(testenv.EmbeddingModel(t))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, m.Close()) })
	return m
}

// eachKernel runs a test or benchmark with each kernel that this processor has.
func eachKernel(run func(name string)) {
	all := kernels
	defer func() { kernels = all }()
	for i, k := range all {
		kernels = all[i:]
		run(k.name)
	}
}

func unit(v []float32) []float32 {
	var squares float64
	for _, x := range v {
		squares += float64(x * x)
	}
	scaled := make([]float32, len(v))
	for i, x := range v {
		scaled[i] = x / float32(math.Sqrt(squares))
	}
	return scaled
}

func TestEveryKernelMultiplies(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	numbers := func(n int) []float32 {
		values := make([]float32, n)
		for i := range values {
			values[i] = float32(random.IntN(17) - 8) // so that every sum is exact
		}
		return values
	}
	const height = 3 * tallestTile
	eachKernel(func(name string) {
		for _, depth := range []int{1, 7, 48} {
			for _, a := range []matrix{{numbers(height * depth), depth, 1}, {numbers(height * depth), 1, height}} {
				in, out := panel(numbers(depth*lanes)), panel(numbers(height*lanes))
				want := slices.Clone(out)
				for i := range want {
					for c := range depth {
						want[i] += a.values[i/lanes*a.rowStep+c*a.columnStep] * in[c*lanes+i%lanes]
					}
				}
				multiplyAdd(out, a, in, lanes)
				require.Equal(t, want, out, "%s, depth %d", name, depth)
			}
		}
	})
}

// The tokens are those that Hugging Face's tokenizers library gives.
func TestTokens(t *testing.T) {
	v := openModel(t).vocabulary
	for text, want := range map[string][]int{
		"Never use npm here; it's pnpm.":      {2196, 2224, 27937, 2213, 2182, 1025, 2009, 1005, 1055, 1052, 16275, 2213, 1012},
		"Café déjà-vu ÉTÉ":                    {7668, 2139, 3900, 1011, 24728, 3802, 2063},
		"maxRetryCount=3 in store/open.go:12": {4098, 13465, 2854, 3597, 16671, 1027, 1017, 1999, 3573, 1013, 2330, 1012, 2175, 1024, 2260},
		"用户身份 서버를 ひらがな":                       {100, 100, 100, 100, 1461, 30008, 29996, 30008, 29994, 30017, 30022, 1673, 30211, 30177, 30193},
		"a\u200bb\u00a0c\x00d 🙂 x+y €5":       {11113, 3729, 100, 1060, 1009, 1061, 1574, 2629},
		strings.Repeat("x", 101) + " ok":      {100, 7929},
		strings.Repeat("ok ", 500):            slices.Repeat([]int{7929}, maxTokens-2),
		"":                                    {},
	} {
		assert.Equal(t, slices.Concat([]int{101}, want, []int{102}), v.tokenize(text), "%q", text)
	}
}

// The numbers are the start of the unit vectors that ONNX Runtime gives.
func TestVectors(t *testing.T) {
	m := openModel(t)
	texts := []string{"Never use npm here; it's pnpm.", "Café déjà-vu ÉTÉ", "maxRetryCount=3 in store/open.go:12"}
	want := [][]float32{
		{0.0165, -0.0392, -0.0761, 0.0043, 0.0936, -0.0470, 0.0041, 0.0122},
		{-0.0478, -0.0003, 0.0695, -0.0106, 0.0041, 0.0474, 0.0547, -0.0337},
		{0.0506, -0.0344, -0.1413, -0.0373, -0.0869, 0.0554, 0.0025, 0.0777},
	}
	eachKernel(func(name string) {
		vectors, err := m.Embed(t.Context(), texts)
		require.NoError(t, err)
		for i := range texts {
			assert.InDeltaSlice(t, want[i], unit(vectors[i])[:8], 0.0005, "%s, %q", name, texts[i])
		}
	})
}

func TestAVectorDoesNotDependOnTheOtherTexts(t *testing.T) {
	m := openModel(t)
	var texts []string
	for _, words := range []int{0, 29, 200, 200, 3, 200, 31, 200, 1} { // two batches, and every way to cross a panel
		texts = append(texts, strings.Repeat(fmt.Sprint(len(texts), " "), words))
	}
	together, err := m.Embed(t.Context(), texts)
	require.NoError(t, err)
	for _, i := range []int{0, 3, 4, 6, 8} {
		alone, err := m.Embed(t.Context(), texts[i:i+1])
		require.NoError(t, err)
		assert.InDeltaSlice(t, unit(alone[0]), unit(together[i]), 0.0005, "text %d", i)
	}

	stopped, stop := context.WithCancel(t.Context())
	stop()
	_, err = m.Embed(stopped, texts)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestADamagedModelIsRefused(t *testing.T) {
	whole := testenv.EmbeddingModel(t)
	start := func(name string, size int) string {
		f, err := os.Open(filepath.Join(whole, name))
		require.NoError(t, err)
		defer f.Close()
		data := make([]byte, size)
		n, _ := f.Read(data)
		return string(data[:n])
	}
	config := start("config.json", 9999)
	for _, c := range []struct{ file, content, message string }{
		{"model.safetensors", "", "model.safetensors is damaged"},
		{"model.safetensors", "<html>Sign in to this network</html>", "model.safetensors is damaged"},
		{"model.safetensors", start("model.safetensors", 50_000), "model.safetensors is damaged or cut short"},
		{"vocab.txt", start("vocab.txt", 50_000), "vocab.txt is damaged"},
		{"config.json", "{", "config.json is damaged"},
		{"config.json", strings.Replace(config, `"bert"`, `"mpnet"`, 1), `a "mpnet" model`},
		{"config.json", strings.Replace(config, `heads": 12`, `heads": 0`, 1), "sizes that cannot be run"},
		{"config.json", strings.Replace(config, `layers": 6`, `layers": 7`, 1), "has no encoder.layer.6."},
	} {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, c.file), []byte(c.content), 0o600))
		for _, name := range []string{"config.json", "vocab.txt", "model.safetensors"} {
			if name != c.file {
				require.NoError(t, os.Symlink(filepath.Join(whole, name), filepath.Join(dir, name)))
			}
		}
		_, err := Open(dir)
		assert.ErrorContains(t, err, c.message)
	}
}

// BenchmarkEmbed embeds sentences of 22 tokens, the mean in real sessions. For one core:
//
//	go test ./internal/bert -run '^$' -bench Embed -cpu 1
func BenchmarkEmbed(b *testing.B) {
	m := openModel(b)
	texts := slices.Repeat([]string{"The upload test fails on the second run, since the first one leaves its lock file behind it."}, 92)
	require.Len(b, m.vocabulary.tokenize(texts[0]), 22)
	eachKernel(func(name string) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := m.Embed(b.Context(), texts)
				require.NoError(b, err)
			}
			b.ReportMetric(float64(b.N*len(texts))/b.Elapsed().Seconds(), "sentences/s")
		})
	})
}
