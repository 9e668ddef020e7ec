package naming

import (
	"testing"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/workload"
)

func TestAUsersRelationsAreNamedBesideTheGeneratedOnes(t *testing.T) {
	const orders engine.Relation = 5000
	names := Tables{
		Generated: new(workload.GeometryOfSize(1000, 0)),
		Own:       func(rel engine.Relation) (string, bool) { return "orders", rel == orders },
	}
	for _, c := range [][2]string{
		{names.Describe(engine.PageOf(orders, 3)), "orders, block 3"},
		{names.Describe(engine.PageOf(workload.Accounts, 3)), "pgbench_accounts, block 3"},
		{names.Label(engine.PageOf(workload.AccountsIndex, 3)), "i3"},
		{Tables{}.Label(engine.PageOf(workload.AccountsIndex, 3)), "3"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
