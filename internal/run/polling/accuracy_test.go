//go:build unix

package polling

import (
	"context"
	"flag"
	"fmt"
	"math"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/coolclock/coolclock/internal/data/activity"
	"github.com/coolclock/coolclock/internal/data/postgres"
	"github.com/coolclock/coolclock/internal/run/advice"
	"github.com/coolclock/coolclock/internal/testenv"
)

var (
	everyLoad = flag.Bool("every-load", false, "compare advice with restarts on all the loads of the manual, which takes a quarter of an hour")
	watchFor  = flag.Duration("for", 10*time.Second, "the length of each watch")
	buffers   = flag.Int("buffers", 1024, "the size of the watched pool; the data has four times as many pages")
	perSecond = flag.Int("rate", 2000, "transactions a second")
)

// A load gives the commands that make it, as fast as can be or at so many transactions a second.
type load struct {
	name    string
	prepare func(p *testenv.Postgres, t *testing.T)
	command func(ctx context.Context, p *testenv.Postgres, t *testing.T, rate int) *exec.Cmd
}

func scale() int { return max(*buffers*4/1914, 1) } // pgbench has 1,914 pages for each unit

func pgbenchLoad(name string, args func(p *testenv.Postgres) []string) load {
	return load{
		name:    name,
		prepare: func(p *testenv.Postgres, _ *testing.T) { p.Run("pgbench", "-i", "-q", "-s", fmt.Sprint(scale())) },
		command: func(ctx context.Context, p *testenv.Postgres, _ *testing.T, rate int) *exec.Cmd {
			all := []string{"-n", "-M", "prepared", "-c", "2", "-T", "3600", "-s", fmt.Sprint(scale()), "-R", fmt.Sprint(rate)}
			return p.Command(ctx, "pgbench", append(all, args(p)...)...)
		},
	}
}

// selectLoad looks an account up, and then does anything more.
func selectLoad(name, account, more string) load {
	return pgbenchLoad(name, func(p *testenv.Postgres) []string {
		script := "\\set n 100000 * :scale\n\\set aid " + account + "\nSELECT abalance FROM pgbench_accounts WHERE aid = :aid;\n"
		return []string{"-D", "done=0", "-f", p.WriteFile("select.sql", script+more)}
	})
}

func sysbench(ctx context.Context, p *testenv.Postgres, t *testing.T, args ...string) *exec.Cmd {
	all := []string{
		"oltp_read_write", "--db-driver=pgsql", "--pgsql-host=127.0.0.1", fmt.Sprint("--pgsql-port=", p.Port), "--pgsql-user=boss",
		"--pgsql-db=postgres", "--tables=2", fmt.Sprint("--table-size=", *buffers*60), "--rand-type=pareto",
	}
	return p.Command(ctx, testenv.Program(t, "sysbench"), append(all, args...)...)
}

// scanNowAndThen keeps to a count, in one client. Scans that are drawn at random, or that may
// overlap and share their pages, vary more between two runs than the advice errs.
const scanNowAndThen = `\set done :done + 1
\if :client_id = 0 AND :done % 250 = 0
SELECT sum(abalance) FROM pgbench_accounts;
\endif
`

var loads = []load{
	selectLoad("uniform", "random(1, :n)", ""),
	selectLoad("skewed", "1 + permute(random_zipfian(1, :n, 1.05), :n, 7)", ""),
	selectLoad("hot set", "CASE WHEN random(1, 100) <= 95 THEN random(1, :n / 5) ELSE random(1, :n) END", ""),
	selectLoad("with scans", "random(1, :n)", scanNowAndThen),
	pgbenchLoad("TPC-B", func(*testenv.Postgres) []string { return nil }),
	{
		name: "sysbench",
		prepare: func(p *testenv.Postgres, t *testing.T) {
			p.SQL("DROP TABLE IF EXISTS sbtest1, sbtest2")
			if out, err := sysbench(t.Context(), p, t, "prepare").CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
		},
		command: func(ctx context.Context, p *testenv.Postgres, t *testing.T, rate int) *exec.Cmd {
			const statements = 20 // in a transaction
			return sysbench(ctx, p, t, "--threads=2", "--time=3600", fmt.Sprint("--rate=", rate/statements), "run")
		},
	},
}

// under restarts the server with a pool of some size, warms that with the load, and calls measure while the load goes on.
func (l load) under(t *testing.T, p *testenv.Postgres, size int, measure func(*Poller)) {
	l.prepare(p, t) // A load that writes changes its tables, and with them its hit ratio, so each size starts from new ones.
	p.SQL(fmt.Sprint("ALTER SYSTEM SET shared_buffers = ", size))
	p.Stop()
	p.Start()
	server, err := postgres.New(fmt.Sprint("host=127.0.0.1 user=boss dbname=postgres port=", p.Port))
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()

	ctx, stop := context.WithCancel(t.Context())
	command := l.command(ctx, p, t, *perSecond)
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() {
		stop()
		_ = command.Wait() // It reports the kill.
	}()
	const warmUp = 20 // accesses for each buffer of the watched pool, so that every size has seen the same work
	countAccesses(t, server, warmUp*int64(*buffers))
	measure(New(server, Options{Interval: time.Second, Between: true, Hurry: true}))
}

// countAccesses waits until the server has counted so many more.
func countAccesses(t *testing.T, server *postgres.Server, accesses int64) activity.Counts {
	var ledger activity.Ledger
	for deadline := time.Now().Add(10 * time.Minute); ledger.Accesses() < accesses; time.Sleep(500 * time.Millisecond) {
		r, err := server.Poll(t.Context())
		if err != nil || time.Now().After(deadline) {
			t.Fatalf("after %d accesses: %v", ledger.Accesses(), err)
		}
		ledger.Add(r.Activity)
	}
	return ledger.Counts
}

func adviseAfter(t *testing.T, poller *Poller, length time.Duration) *advice.Advice {
	for began := time.Now(); time.Since(began) < length; {
		if _, err := poller.Next(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	a, err := poller.Evidence.Watch().Advise(t.Context(), "the test's server")
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestAdviceIsNearWhatARestartGives(t *testing.T) {
	chosen := loads[:1]
	if *everyLoad {
		chosen = loads
	}
	for _, l := range chosen {
		t.Run(strings.ReplaceAll(l.name, " ", "-"), func(t *testing.T) {
			t.Parallel()
			p := testenv.StartPostgres(t, "max_connections=20", "max_parallel_workers_per_gather=0")
			p.SQL("CREATE EXTENSION pg_buffercache")
			var a *advice.Advice
			l.under(t, p, *buffers, func(poller *Poller) {
				// On a busy machine the load itself may come and go, which advice rightly refuses.
				for tries := 0; tries < 3 && (a == nil || a.Refusal != nil); tries++ {
					poller.Evidence.Forget()
					a = adviseAfter(t, poller, *watchFor)
				}
			})
			if a.Refusal != nil {
				t.Fatal(a.Refusal.Reason)
			}
			for _, size := range a.Sizes {
				if size.Factor == 0.5 || size.Factor == 2 {
					l.under(t, p, size.Buffers, func(poller *Poller) { compare(t, poller.Server, a, size) })
				}
			}
		})
	}
}

func compare(t *testing.T, server *postgres.Server, a *advice.Advice, size advice.Size) {
	truth := countAccesses(t, server, int64(a.AccessesPerSecond*watchFor.Seconds())).HitRatio()
	t.Logf("×%v: %.2f%% (%.2f to %.2f), truth %.2f%%, error %+.2f; now %.2f%%, check %.2f%%, %d polls", size.Factor,
		100*size.HitRatio, 100*size.Low, 100*size.High, 100*truth, 100*(size.HitRatio-truth), 100*a.HitRatio, 100*a.Check, a.Polls)
	if math.Abs(size.HitRatio-truth) > 0.015 || truth < size.Low || truth > size.High {
		t.Error("that is too far from the truth")
	}
}
