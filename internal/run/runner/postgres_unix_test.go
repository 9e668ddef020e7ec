//go:build unix

package runner_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/internal/testenv"
	"github.com/coolclock/coolclock/scenarios"
)

const fiveTables = `
CREATE TABLE accounts AS SELECT id, repeat('x', 90) AS filler FROM generate_series(1, 60000) id;
CREATE TABLE sessions AS SELECT id, repeat('x', 200) AS filler FROM generate_series(1, 10000) id ORDER BY md5(id::text);
CREATE TABLE stock WITH (fillfactor = 80) AS SELECT id, 0 AS sold, repeat('x', 90) AS filler FROM generate_series(1, 30000) id;
CREATE TABLE articles AS SELECT id, repeat('x', 400) AS filler FROM generate_series(1, 15000) id;
CREATE TABLE events AS SELECT id, repeat('x', 300) AS filler FROM generate_series(1, 15000) id;
CREATE SEQUENCE event_id; SELECT setval('event_id', 15000);
ALTER TABLE accounts ADD PRIMARY KEY (id); ALTER TABLE sessions ADD PRIMARY KEY (id); ALTER TABLE stock ADD PRIMARY KEY (id);
ALTER TABLE articles ADD PRIMARY KEY (id); ALTER TABLE events ADD PRIMARY KEY (id);`

// twins are statements as a scenario has them, and as pgbench does.
var twins = []struct {
	weight            int
	statement, script string
}{
	{30, `relation = "accounts", does = "read", keys = "zipf", exponent = 1.05, permute = true`,
		"\\set id 1 + permute(random_zipfian(0, 59999, 1.05), 60000)\nSELECT filler FROM accounts WHERE id = :id"},
	{20, `relation = "sessions", does = "read", keys = "uniform"`,
		"\\set id random(1, 10000)\nSELECT filler FROM sessions WHERE id = :id"},
	{20, `relation = "stock", does = "update", keys = "gaussian", parameter = 8`,
		"\\set id random_gaussian(1, 30000, 8)\nUPDATE stock SET sold = sold + 1 WHERE id = :id"},
	{12, `relation = "articles", does = "range", rows = 30, keys = "exponential", parameter = 12`,
		"\\set id random_exponential(1, 15000, 12)\nSELECT max(filler) FROM articles WHERE id BETWEEN :id AND :id + 29"},
	{15, `relation = "events", does = "read", keys = "latest", exponent = 1.02`,
		"\\set age random_zipfian(0, 14999, 1.02)\nSELECT filler FROM events WHERE id = (SELECT last_value FROM event_id) - :age"},
	{3, `relation = "events", does = "insert"`,
		"INSERT INTO events VALUES (nextval('event_id'), repeat('x', 300))"},
}

// twinScenario knows of the server's relations only what the manual's query prints.
func twinScenario(t *testing.T, server *testenv.Postgres) scenarios.Scenario {
	page, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "your-tables.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, query, _ := strings.Cut(string(page), "```sql\n")
	query, _, _ = strings.Cut(query, "```")
	text := server.SQL(query)
	text += "\n[[group]]\nstatement = [\n"
	for _, twin := range twins {
		text += fmt.Sprintf("{ %s, weight = %d },\n", twin.statement, twin.weight)
	}
	sc, err := scenarios.Parse("five tables", strings.NewReader(text+"]"))
	if err != nil {
		t.Fatal(err)
	}
	return sc
}

// runTwins returns when the server has counted all the transactions.
func runTwins(t *testing.T, server *testenv.Postgres, transactions, seed int) {
	folder := server.SQL("SHOW data_directory") // which pgbench's user may read
	args := []string{"-n", "-M", "prepared", fmt.Sprint("--transactions=", transactions), fmt.Sprint("--random-seed=", seed)}
	for i, twin := range twins {
		path := filepath.Join(folder, fmt.Sprint("twin", i, ".sql"))
		if err := os.WriteFile(path, []byte(twin.script+";\n"), 0o644); err != nil {
			t.Fatal(err)
		}
		args = append(args, "-f", fmt.Sprint(path, "@", twin.weight))
	}
	server.Run("pgbench", args...)
	for left := ""; left != "0"; { // A backend reports its counts as it leaves.
		left = server.SQL("SELECT count(*) FROM pg_stat_activity WHERE application_name = 'pgbench'")
	}
}

func TestFiveTablesHitAsOnARealServer(t *testing.T) {
	const tolerance = 2 // points
	server := testenv.StartPostgres(t, "shared_buffers=512", "synchronous_commit=off", "full_page_writes=off",
		"plan_cache_mode=force_generic_plan", "enable_seqscan=off", "enable_bitmapscan=off", "jit=off")
	server.SQL(fiveTables)
	server.SQL("VACUUM (FREEZE, ANALYZE) accounts, sessions, stock, articles, events")
	predicted := resultsWith(t, twinScenario(t, server), runner.Sim, "policy=stock buffers=512 backends=1 accesses=600000")[0]

	runTwins(t, server, 4000, 1)
	server.SQL("SELECT pg_stat_reset()")
	runTwins(t, server, 60_000, 2)

	// An update asks for its heap page twice more while it holds the first pin. Those hits cannot
	// change what is evicted, and a scenario's update is one access.
	counted := server.SQL(`SELECT relname, heap_blks_hit - 2 * n_tup_upd, heap_blks_read
		FROM pg_statio_user_tables JOIN pg_stat_user_tables USING (relname)
		UNION ALL SELECT indexrelname, idx_blks_hit, idx_blks_read FROM pg_statio_user_indexes ORDER BY 1`)
	rows := strings.Split(counted, "\n")
	if len(rows) != 10 {
		t.Fatalf("the server counted\n%s", counted)
	}
	for _, row := range rows {
		var name string
		var hits, reads float64
		if _, err := fmt.Sscan(strings.ReplaceAll(row, "|", " "), &name, &hits, &reads); err != nil {
			t.Fatal(err)
		}
		ours := predicted.ByRelation[name]
		got, want := 100*float64(ours.Hits)/float64(ours.Hits+ours.Misses), 100*hits/(hits+reads)
		t.Logf("%-14s server %.1f%%, scenario %.1f%%", name, want, got)
		if !(math.Abs(got-want) <= tolerance) {
			t.Errorf("%s is off by more than %d points", name, tolerance)
		}
	}
}
