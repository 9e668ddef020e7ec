package main

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

// allocated is the bytes that some work asks of the heap, whether or not it keeps them.
func allocated(work func()) float64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc)
}

// Little allocation shows that a refusal comes before the work, with no clock in the test.
func TestPastEachLimitTheRefusalIsCheap(t *testing.T) {
	const mostBytes = 32 << 20
	huge := func(name, line string) string { return tempFile(t, name, strings.Repeat(line, 64<<20/len(line))) }
	for want, args := range map[string][]string{
		"1073741824 buffers":     {"run", "uniform", "--set", "buffers=1073741825"},
		"too large for memory":   {"run", "uniform", "--set", "buffers=1073741824", "--set", "live.pages=memory", "--driver", "live"},
		"1 to 4096 backends":     {"run", "uniform", "--set", "backends=4097"},
		"4096":                   {"run", "#scenario=uniform&backends=4000&do=1:backends:4000"},
		"1 to 32 nodes":          {"run", "uniform", "--set", "nodes=33"},
		"limit of 128 kB":        {"run", huge("big.toml", "# padding\n")},
		"nested":                 {"run", tempFile(t, "deep.toml", "a = "+strings.Repeat("[{b=", 30000))},
		"the limit is 64":        {"run", tempFile(t, "wide.toml", strings.Repeat("[[group]]\n", 65))},
		"limit of 256 kB":        {"run", "#scenario=uniform&do=" + strings.Repeat("1:scan,", 40000)},
		"limit of 2000":          {"run", "reference", "--set", "reference=" + strings.Repeat("A ", 2001)},
		"limit of 1 MB":          {"replay", huge("line.txt", "1")},
		"limit of 200 sizes":     {"replay", "-", "--buffers", strings.Repeat("8..4096,", 99) + "8"},
		"for every buffer":       {"inspect", tempFile(t, "s.csv", "bufferid,relfilenode,fork,block,isdirty,usagecount\n1073741824,5,0,0,t,1\n")},
		"before its first frame": {tempFile(t, "a.rec", "coolclock recording 1\n"+strings.Repeat("\xff", 99))},
		"runs":                   {"sweep", "uniform", "--vary", "seed=" + strings.Repeat("1,", 999) + "2", "--repeat", "1000000"},
	} {
		if bytes := allocated(func() { refused(t, want, args...) }); bytes > mostBytes {
			t.Errorf("%.60q took %.0f MB to refuse", args, bytes/(1<<20))
		}
	}
}

// BenchmarkTenfold reports the time and the allocation of a job ten times the usual size, as multiples.
func BenchmarkTenfold(b *testing.B) {
	simulated := func(settings string, sizes ...int) func(int) []string {
		return func(times int) (args []string) {
			text := settings
			for _, size := range sizes {
				text = strings.Replace(text, "N", fmt.Sprint(size*times), 1)
			}
			return []string{"run", "#scenario=uniform&bgwriter.delay=1&" + text}
		}
	}
	lines := func(head string, n int, line func(int) string) string {
		var text strings.Builder
		text.WriteString(head)
		for i := range n {
			text.WriteString(line(i))
		}
		return tempFile(b, "file", text.String())
	}
	for _, c := range []struct {
		name string
		args func(times int) []string
	}{
		{"buffers", simulated("buffers=N&warmup=N&accesses=N", 16384, 400000, 200000)},
		{"backends", simulated("backends=N&warmup=0&accesses=N", 384, 400000)},
		{"nodes", simulated("nodes=N&backends=96&warmup=0&accesses=2000000", 3)},
		{"machine", simulated("nodes=N&backends=N&warmup=0&accesses=N", 3, 96, 400000)},
		{"trace", func(times int) []string {
			return []string{"replay", lines("", 1e6*times, func(i int) string { return fmt.Sprintln(i * i % 99991) }), "--policy", "stock"}
		}},
		{"snapshot", func(times int) []string {
			return []string{"inspect", lines("bufferid,relfilenode,fork,block,isdirty,usagecount\n", 524288*times,
				func(i int) string { return fmt.Sprintf("%d,%d,0,%d,f,1\n", i+1, 1+i/500, i) })}
		}},
		{"scenario", func(times int) []string {
			phases := lines("accesses = 1\nwarmup = 0\nbuffers = 64\nbgwriter.delay = 1\n", 150*times, func(i int) string {
				return map[bool]string{true: "[[group]]\n"}[i%25 == 0] + fmt.Sprintf("[[group.phase]]\nfrom = %d\nuntil = %d\n", i%25, i%25+1)
			})
			return []string{"run", phases}
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			cost := func(args []string) (seconds, bytes float64) {
				began := time.Now()
				bytes = allocated(func() {
					if out := viz(args...); out.status != exitOK {
						b.Fatal(out.stderr)
					}
				})
				return time.Since(began).Seconds(), bytes
			}
			usual, large := c.args(1), c.args(10)
			for b.Loop() {
				var times, memory []float64
				for range 3 {
					seconds, bytes := cost(usual)
					moreSeconds, moreBytes := cost(large)
					times, memory = append(times, moreSeconds/seconds), append(memory, moreBytes/bytes)
				}
				slices.Sort(times)
				b.ReportMetric(times[1], "x-time")
				b.ReportMetric(slices.Max(memory), "x-memory")
				b.ReportMetric(0, "ns/op")
			}
		})
	}
}
