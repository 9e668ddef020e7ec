package runner_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/internal/spec/link"
	"github.com/coolclock/coolclock/internal/testenv"
	"github.com/coolclock/coolclock/scenarios"
)

func resultsWith(t *testing.T, sc scenarios.Scenario, driver runner.Driver, settings string) []report.Result {
	t.Helper()
	if err := sc.SetAll(settings); err != nil {
		t.Fatal(err)
	}
	results, err := runner.Results(sc, runner.Options{Driver: driver})
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func loadScenario(t *testing.T, name string) scenarios.Scenario {
	t.Helper()
	sc, err := scenarios.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	return sc
}

func TestTheRelationsOfAResultAddUpToItsTotals(t *testing.T) {
	sc := loadScenario(t, testenv.Data(t, "own-tables-1.toml"))
	results := slices.Concat(
		resultsWith(t, sc, runner.Sim, "policy=stock,lru"),
		resultsWith(t, sc, runner.Sim, "policy=ghost"),
		resultsWith(t, sc, runner.Live, "policy=in-place live.pin=none live.pages=memory bgwriter.delay=10ms"),
	)
	want := []string{"by_customer", "größen", "orders", "orders_pkey", "pgbench_accounts", "pgbench_accounts_pkey"}
	for _, r := range results {
		var sum report.KindCounts
		for _, counts := range r.ByRelation {
			sum.Hits += counts.Hits
			sum.Misses += counts.Misses
			sum.Evictions += counts.Evictions
		}
		if sum != (report.KindCounts{Hits: r.Hits, Misses: r.Misses, Evictions: r.Evictions}) {
			t.Errorf("%s: the relations have %+v, of %d hits, %d misses and %d evictions", r.Policy, sum, r.Hits, r.Misses, r.Evictions)
		}
		if got := slices.Sorted(maps.Keys(r.ByRelation)); !slices.Equal(got, want) {
			t.Errorf("%s: the relations are %q", r.Policy, got)
		}
		indexes := r.ByRelation["by_customer"].Evictions + r.ByRelation["orders_pkey"].Evictions + r.ByRelation[want[5]].Evictions
		if indexes != r.ByKind["index"].Evictions {
			t.Errorf("%s: the indexes lost %d pages by relation and %d by kind", r.Policy, indexes, r.ByKind["index"].Evictions)
		}
	}
}

// The digest is that of every platform. It changes only if a seed comes to give another run.
func TestOwnTablesGiveOneRunFromAFileAndFromALink(t *testing.T) {
	const want = "e30c6fc3a40541d7"
	sc := loadScenario(t, testenv.Data(t, "own-tables-1.toml"))
	shared, err := link.Parse(link.ForScenario(sc).String())
	if err != nil {
		t.Fatal(err)
	}
	for _, sc := range []scenarios.Scenario{sc, shared.Scenario} {
		if got := resultsWith(t, sc, runner.Sim, "")[0].Digest; got != want {
			t.Errorf("%s has the digest %s, want %s", sc.Name, got, want)
		}
	}
}

func TestInterventionsUseTheScenariosOwnTables(t *testing.T) {
	l, err := link.Parse("scenario=ycsb-d&policy=stock&buffers=64&warmup=0&accesses=9000&do=10:scan,20:vacuum,30:backends:2")
	if err != nil {
		t.Fatal(err)
	}
	r := resultsWith(t, l.Scenario, runner.Sim, "")[0]
	if len(r.ByRelation) != 2 || r.ByContext["bulkread"].Reads == 0 || r.ByContext["vacuum"].Reads == 0 || r.Settings["ratio"] != nil {
		t.Errorf("by relation %v, by context %v, ratio %s", r.ByRelation, r.ByContext, r.Settings["ratio"])
	}
}
