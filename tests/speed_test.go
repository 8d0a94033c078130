package tests

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mem-engine/mem/internal/testenv"
)

const megabyte = 1_000_000

// BenchmarkHistory times the real binary on 80 MB and 800 MB of sessions, beside
// a bare JSON decode of the same files. Each figure is a median.
//
//	go test ./tests -run '^$' -bench 'History|ManyFiles' -benchtime 5x
//
// MEM_BENCH_TRANSCRIPTS names another folder of JSONL transcripts to copy.
// MEM_BENCH_PEER is a shell command to time as well, with the folder as $1.
func BenchmarkHistory(b *testing.B) {
	source := os.Getenv("MEM_BENCH_TRANSCRIPTS")
	if source == "" {
		source = testenv.Corpus(b, "entire-cli")
	}
	for _, size := range []int{80, 800} {
		b.Run(fmt.Sprintf("%dMB", size), func(b *testing.B) {
			h := history{dir: b.TempDir(), owner: newUser(b)}
			h.files, h.bytes = makeHistory(b, source, h.dir, size*megabyte)
			h.owner.ok("update", h.dir)

			b.Run("cold", h.cold)
			b.Run("verify", func(b *testing.B) { h.owner.timeEach(b, nil, "verify") })
			b.Run("search", func(b *testing.B) { h.owner.timeEach(b, nil, "search", "why does the test fail after a commit") })
			b.Run("unchanged", func(b *testing.B) { h.owner.timeEach(b, nil, "update", h.dir) })
			b.Run("one-message", h.oneMessage)
			b.Run("peer", h.peer)
		})
	}
}

// history is a folder of sessions, and a user who has read them.
type history struct {
	dir   string
	files []string
	bytes int
	owner *user
}

// cold alternates the baseline and a first update, so that both meet the same machine.
func (h history) cold(b *testing.B) {
	var baselines, updates []time.Duration
	var peak, stored int64
	for b.Loop() {
		baselines = append(baselines, decodeAll(b, h.files))
		u := newUser(b)
		took, resident := timed(b, u.command("update", h.dir))
		updates, peak, stored = append(updates, took), max(peak, resident), folderSize(b, u.store)
		require.NoError(b, os.RemoveAll(u.store))
	}
	reportMedian(b, "ms", updates)
	reportMedian(b, "baseline-ms", baselines)
	b.ReportMetric(float64(peak)/megabyte, "peak-MB")
	b.ReportMetric(float64(stored)/float64(h.bytes), "store/input")
}

// oneMessage times an update after the largest session has grown by a message that changes the memory.
func (h history) oneMessage(b *testing.B) {
	largest := slices.MaxFunc(h.files, func(x, y string) int { return int(folderSize(b, x) - folderSize(b, y)) })
	h.owner.timeEach(b, func() {
		id := fmt.Sprint(time.Now().UnixNano())
		f, err := os.OpenFile(largest, os.O_WRONLY|os.O_APPEND, 0)
		require.NoError(b, err)
		_, err = f.WriteString("\n" + newSession(id, time.Now().Format(time.DateOnly)).says("Always run check"+id+" before you commit.").String())
		require.NoError(b, err)
		require.NoError(b, f.Close())
	}, "update", h.dir)
}

func (h history) peer(b *testing.B) {
	script := os.Getenv("MEM_BENCH_PEER")
	if script == "" {
		b.Skip("MEM_BENCH_PEER is not set")
	}
	var times []time.Duration
	var peak int64
	for b.Loop() {
		took, resident := timed(b, newUser(b).program("sh", "-c", script, "peer", h.dir))
		times, peak = append(times, took), max(peak, resident)
	}
	reportMedian(b, "ms", times)
	b.ReportMetric(float64(peak)/megabyte, "peak-MB")
}

// BenchmarkManyFiles times an update that finds 3,000 transcripts by itself, and nothing new in them.
func BenchmarkManyFiles(b *testing.B) {
	u := newUser(b)
	for i := range 3000 {
		s := newSession(fmt.Sprintf("s%04d", i), "2026-03-02")
		s.cwd = u.dir
		u.keep(s.says(fmt.Sprintf("Fix report %d.", i)).replies("Done."))
	}
	u.ok("update")
	u.timeEach(b, nil, "update")
}

// decodeAll is the baseline: each line decoded into any, on one core, and nothing else.
func decodeAll(b *testing.B, files []string) time.Duration {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	buf := make([]byte, 1<<20)
	start := time.Now()
	for _, path := range files {
		f, err := os.Open(path)
		require.NoError(b, err)
		lines := bufio.NewScanner(f)
		lines.Buffer(buf, 1<<30)
		for lines.Scan() {
			var value any
			_ = json.Unmarshal(lines.Bytes(), &value) // a broken line has cost its time too
		}
		require.NoError(b, lines.Err())
		require.NoError(b, f.Close())
	}
	return time.Since(start)
}

// timeEach reports the median time of a command, process start included. prepare is not timed.
func (u *user) timeEach(b *testing.B, prepare func(), args ...string) {
	var times []time.Duration
	for b.Loop() {
		if prepare != nil {
			prepare()
		}
		took, _ := timed(b, u.command(args...))
		times = append(times, took)
	}
	reportMedian(b, "ms", times)
}

// timed runs a command, and returns its time and its peak resident bytes.
func timed(b *testing.B, cmd *exec.Cmd) (time.Duration, int64) {
	// On Linux a child starts with its parent's peak, so that is brought down first.
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)

	start := time.Now()
	out, err := cmd.CombinedOutput()
	took := time.Since(start)
	require.NoError(b, err, "%s", out)
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "linux" {
		peak *= 1024
	}
	return took, peak
}

func reportMedian(b *testing.B, unit string, times []time.Duration) {
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(times[len(times)/2])/float64(time.Millisecond), unit)
}

func folderSize(b *testing.B, dir string) (size int64) {
	require.NoError(b, filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return err
	}))
	return size
}
