package bench

import (
	"bufio"
	"encoding/binary"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sort"
	"strconv"
	"testing"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/coolclock/coolclock/engine/trace"
	"github.com/coolclock/coolclock/internal/run/replay"
)

const (
	requests, distinct, frames = 20_000_000, 2_000_000, 200_000
	recordBytes                = 24
)

// zipfTrace writes Zipf(1.0) requests for scattered keys as oracleGeneral.
func zipfTrace(b *testing.B) string {
	weights := make([]float64, distinct)
	for i, sum := 0, 0.; i < distinct; i++ {
		sum += 1 / float64(i+1)
		weights[i] = sum
	}
	r := rand.New(rand.NewPCG(1, 1))
	keys, data := r.Perm(distinct), make([]byte, requests*recordBytes)
	for record := range slices.Chunk(data, recordBytes) {
		binary.LittleEndian.PutUint64(record[4:], uint64(keys[sort.SearchFloat64s(weights, r.Float64()*weights[distinct-1])]))
		binary.LittleEndian.PutUint32(record[12:], 8192)
		binary.LittleEndian.PutUint64(record[16:], math.MaxUint64)
	}
	path := filepath.Join(b.TempDir(), "zipf.oracleGeneral")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		b.Fatal(err)
	}
	return path
}

func opened(b *testing.B, path string) *os.File {
	file, err := os.Open(path)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { file.Close() })
	return file
}

func baselineMisses(b *testing.B, path string) (misses int64) {
	cache, _ := simplelru.NewLRU[uint64, struct{}](frames, nil) // the size is positive
	file, room := bufio.NewReader(opened(b, path)), make([]byte, 8192*recordBytes)
	for n, _ := io.ReadFull(file, room); n > 0; n, _ = io.ReadFull(file, room) {
		for record := range slices.Chunk(room[:n], recordBytes) {
			key := binary.LittleEndian.Uint64(record[4:])
			if _, hit := cache.Get(key); !hit {
				cache.Add(key, struct{}{})
				misses++
			}
		}
	}
	return misses
}

func replayedMisses(b *testing.B, path, policy string) int64 {
	job := replay.Job{
		Policies: []string{policy}, Sizes: []int{frames}, Settings: replay.Defaults(),
		Open: func() (*trace.Reader, error) { return trace.NewReader(path, opened(b, path), new(trace.Relations)) },
	}
	outcomes, err := job.Run()
	if err != nil {
		b.Fatal(err)
	}
	return outcomes[0].Result.Misses
}

// BenchmarkReplay reports the speed of a replay, reading included, as a multiple of simplelru's: the median of
// three alternating passes. It also gives that on one core, where reading cannot overlap with playing.
func BenchmarkReplay(b *testing.B) {
	path := zipfTrace(b)
	for _, policy := range []string{"lru", "clock", "sieve", "s3fifo", "stock"} {
		b.Run(policy, func(b *testing.B) {
			for b.Loop() {
				var all, one []float64
				for range 3 {
					var theirs, ours int64
					clock := chosenClock()
					baseline := clock(func() { theirs = baselineMisses(b, path) })
					took := clock(func() { ours = replayedMisses(b, path, policy) })
					cores := runtime.GOMAXPROCS(1)
					tookOnOne := clock(func() { replayedMisses(b, path, policy) })
					runtime.GOMAXPROCS(cores)
					all, one = append(all, float64(baseline)/float64(took)), append(one, float64(baseline)/float64(tookOnOne))
					if policy == "lru" && ours != theirs {
						b.Fatalf("%d misses, and simplelru has %d", ours, theirs)
					}
					b.ReportMetric(float64(took)/requests, "ns/op")
				}
				slices.Sort(all)
				slices.Sort(one)
				b.ReportMetric(all[1], "x-simplelru")
				b.ReportMetric(one[1], "x-on-one-core")
			}
		})
	}
}

// keysTrace is so many lines of text, each a new key.
type keysTrace struct{ left int }

func (k *keysTrace) Read(p []byte) (int, error) {
	lines := p[:0]
	for ; k.left > 0 && len(lines)+32 < len(p); k.left-- {
		lines = append(strconv.AppendInt(append(lines, "key-"...), int64(k.left), 10), '\n')
	}
	if k.left == 0 {
		return len(lines), io.EOF
	}
	return len(lines), nil
}

// BenchmarkReplayMemory reports the most heap in use on a trace ten times as long, as a multiple.
func BenchmarkReplayMemory(b *testing.B) {
	peak := func(length int) (most float64) {
		job := replay.Job{Policies: []string{"stock", "lru", "s3fifo"}, Sizes: []int{frames}, Settings: replay.Defaults()}
		job.Open = func() (*trace.Reader, error) {
			return trace.NewReader("keys", bufio.NewReader(&keysTrace{length}), new(trace.Relations))
		}
		var m runtime.MemStats
		job.Progress = func(float64, string) error {
			runtime.ReadMemStats(&m)
			most = max(most, float64(m.HeapInuse))
			return nil
		}
		runtime.GC()
		if _, err := job.Run(); err != nil {
			b.Fatal(err)
		}
		return most
	}
	for b.Loop() {
		short := peak(requests / 10)
		b.ReportMetric(short/1e6, "MB")
		b.ReportMetric(peak(requests)/short, "x-at-ten-times")
	}
}
