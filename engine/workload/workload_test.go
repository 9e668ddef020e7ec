package workload

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/internal/rng"
	"github.com/coolclock/coolclock/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// The sizes were measured on PostgreSQL 18.6.
func TestGeometryIsPgbenchs(t *testing.T) {
	for scale, want := range map[int64][3]int64{1: {1640, 276, 2}, 2: {3279, 551, 3}, 10: {16394, 2745, 3}, 50: {81968, 13713, 3}} {
		g := NewGeometry(scale*accountsPerScale, 0)
		if g.HeapPages() != want[0] || g.IndexPages() != want[1] || int64(g.IndexLevels()) != want[2] {
			t.Errorf("scale %d: %d heap pages, %d index pages, %d levels; want %v", scale, g.HeapPages(), g.IndexPages(), g.IndexLevels(), want)
		}
	}
	g := GeometryOfSize(32768, 4)
	if path := g.lookup(nil, 1_000_000, 0); len(path) != 5 || g.HeapPages()+g.IndexPages() < 32767 || g.HeapPages()+g.IndexPages() > 32768 {
		t.Errorf("padded to 4 levels: %+v, path %v", g, path)
	}
}

func TestPermuteIsPgbenchs(t *testing.T) {
	var got []int64
	for v := range int64(10) {
		got = append(got, newPermutation(10, 42).at(v))
	}
	if !slices.Equal(got, []int64{1, 7, 0, 4, 3, 8, 6, 5, 9, 2}) || newPermutation(1000000, 42).at(0) != 443945 {
		t.Errorf("got %v and %d", got, newPermutation(1000000, 42).at(0))
	}
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.Int64Range(1, 600).Draw(t, "n")
		p, seen := newPermutation(n, rapid.Uint64().Draw(t, "seed")), make([]bool, n)
		for v := range n {
			seen[p.at(v)] = true
		}
		if slices.Contains(seen, false) {
			t.Fatal("it is no bijection")
		}
	})
}

func TestZipfFollowsItsLaw(t *testing.T) {
	const n, draws = 50, 200_000
	for _, exponent := range []float64{MinZipfExponent, 1.2, 3, MaxZipfExponent} {
		z, random := newZipfian(n, exponent), rng.New(1)
		var counts, weights [n]float64
		var total float64
		for rank := range weights {
			weights[rank] = math.Pow(float64(rank+1), -exponent)
			total += weights[rank]
		}
		for range draws {
			counts[z.draw(&random)]++
		}
		for rank, count := range counts {
			if want := draws * weights[rank] / total; math.Abs(count-want) > 5*math.Sqrt(want)+1 {
				t.Errorf("s = %v: rank %d came %v times, want about %.0f", exponent, rank+1, count, want)
			}
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		x, y := rapid.Float64Range(1e-9, 1e9).Draw(t, "x"), rapid.Float64Range(-20, 20).Draw(t, "y")
		if got, want := pow(x, y), math.Pow(x, y); math.Abs(got/want-1) > 1e-12 {
			t.Fatalf("pow gives %v, want %v", got, want)
		}
	})
}

func stream0(t *testing.T, kind Kind, backends int, seed uint64) (accesses []Access) {
	plan := Plan{
		Seed: seed, Data: GeometryOfSize(1000, 0), Buffers: 500, ZipfExponent: 1.2, ScanFraction: 0.5, VacuumDirty: 0.5,
		Groups: []Group{{Backends: backends, Phases: []Phase{{kind, 0, Forever}}}},
	}
	clients, err := plan.Clients()
	if err != nil {
		t.Fatal(err)
	}
	for step := range int64(1800) {
		accesses = append(accesses, *clients[0].Next(step * int64(backends)))
	}
	return accesses
}

func TestAStreamDependsOnlyOnTheSeedAndTheBackend(t *testing.T) {
	for _, kind := range []Kind{Uniform, Zipf, Scan, Vacuum} {
		if alone := stream0(t, kind, 1, 7); !slices.Equal(alone, stream0(t, kind, 5, 7)) || slices.Equal(alone, stream0(t, kind, 1, 8)) {
			t.Errorf("%s: the stream follows the other backends, or ignores the seed", kind)
		}
	}
}

func TestWorkloadShapes(t *testing.T) {
	for kind, want := range map[Kind]struct {
		strategy        engine.Strategy
		writes, commits int
	}{
		Uniform: {engine.Normal, 0, 600}, TPCB: {engine.Normal, 800, 200}, Loop: {engine.Normal, 0, 1800},
		Scan: {engine.BulkRead, 0, 4}, BulkLoad: {engine.BulkWrite, 1800, 2},
	} {
		got := want
		got.writes, got.commits = 0, 0
		for _, a := range stream0(t, kind, 1, 1) {
			got.strategy, got.writes, got.commits = a.Strategy, got.writes+int(a.Does&Write/Write), got.commits+int(a.Does&Commit/Commit)
		}
		if got != want {
			t.Errorf("%s: %+v, want %+v", kind, got, want)
		}
	}
}
