package scenarios_test

import (
	"bytes"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/coolclock/coolclock/engine/workload"
	"github.com/coolclock/coolclock/internal/testenv"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/scenarios"
)

func ownTablesSample(t testing.TB) string {
	text, err := os.ReadFile(testenv.Data(t, "own-tables-1.toml"))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestOwnTablesAreReadAsDeclared(t *testing.T) {
	text := strings.Replace(ownTablesSample(t), "ö", "o\u0308", 1) // as a Mac may save it
	sc, err := scenarios.Parse("f", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, r := range (workload.Plan{Schema: sc.Schema()}).Relations() {
		got = append(got, fmt.Sprint(r.Name, " ", r.Kind, " ", r.Pages))
	}
	if want := "orders heap 1024, orders_pkey index 112, by_customer index 150, größen heap 300"; strings.Join(got, ", ") != want {
		t.Errorf("the relations are %q", got)
	}

	shop := sc.Groups(0)[0]
	wantRange := workload.Transaction{Weight: 0.5, Queries: []workload.Query{{
		Table: "orders", Does: workload.Ranges, Index: "by_customer", Rows: workload.Count{Least: 2, Most: 9},
		Keys: workload.Keys{Distribution: workload.GaussianKeys, Parameter: 2.5},
	}}}
	wantHot := workload.Keys{Distribution: workload.HotSetKeys, HotRows: 0.05, HotShare: 0.75, MoveEvery: 3000, Permute: new(true)}
	if !reflect.DeepEqual(shop.Transactions[1], wantRange) || !reflect.DeepEqual(shop.Transactions[2].Queries[2].Keys, wantHot) {
		t.Errorf("the transactions are %+v", shop.Transactions)
	}
	if shop.ZipfExponent != 0.8 || !*shop.ZipfPermute || shop.Phases[0].Workload != workload.Mix {
		t.Errorf("the group is %+v", shop)
	}
}

func TestASizeIsReadAsPostgresPrintsIt(t *testing.T) {
	for size, want := range map[string]int64{"24MB": 3072, "24 MB": 3072, "1.5GB": 196608, "8192 bytes": 1, "0 bytes": 1, "40 kB": 5} {
		text := fmt.Sprintf("relation = [{name = 'a', size = %q}]\ngroup = [{statement = [{relation = 'a', does = 'read'}]}]", size)
		sc, err := scenarios.Parse("f", strings.NewReader(text))
		if got := (workload.Plan{Schema: sc.Schema()}).Pages(); err != nil || got != want {
			t.Errorf("%s is %d pages, want %d: %v", size, got, want, err)
		}
	}
}

func TestAMistakeInOwnTablesNamesItsLineAndTheWayOut(t *testing.T) {
	const (
		relation  = "[[relation]]\nname = 'orders'\npages = 10\n"                      // lines 1 to 3
		statement = relation + "[[group]]\n[[group.statement]]\nrelation = 'orders'\n" // to 6
		read      = statement + "does = 'read'\n"                                      // to 7
		inside    = relation + "[[group]]\n[[group.transaction]]\n"                    // to 5
	)
	for _, c := range []struct {
		text string
		line int
		want string
	}{
		{"[[relation]]\npages = 1", 1, `add a line such as name =`},
		{"[[relation]]\nname = 'a'", 1, `pages = 3000 or size`},
		{"[[relation]]\nname = \"a\\u001b\"", 2, "control character"},
		{"[[relation]]\nname = 'a'\npages = 0", 3, "from 1 to"},
		{"[[relation]]\nname = 'a'\nsize = 3000", 3, "with a unit"},
		{"[[relation]]\nname = 'a'\nsize = '1,5GB'", 3, `as in "1.5GB"`},
		{"[[relation]]\nname = 'a'\nsize = '17TB'", 3, "up to 16TB"},
		{relation + "size = '1MB'", 4, "keep one"},
		{relation + "rows = 5", 4, "10 pages hold 10 to 2910"},
		{relation + "pagse = 5", 4, `did you mean "pages"`},
		{relation + "buffers = 5", 4, "move it to the top"},
		{relation + "index = true", 4, "write [[relation.index]]"},
		{relation + "[[relation.index]]\npages = 5000", 4, "make it smaller"},
		{relation + "[[relation.index]]\norder = 'scatered'", 5, `did you mean "scattered"`},
		{relation + strings.Repeat("[[relation.index]]\n", 17), 20, "may have 16 indexes"},
		{relation + relation, 4, "already taken on line 1"},
		{relation, 1, "no statement uses the relations"},
		{relation + "[[statement]]", 4, "write [[group.statement]]"},
		{"[[group]]\n[[group.statement]]\nrelation = 'a'", 2, "add a [[relation]]"},
		{relation + "[[group]]\nstatement = 'SELECT 1'", 5, "not SQL"},
		{relation + "[[group]]\n[[group.statement]]\ndoes = 'read'", 5, `relation = "orders"`},
		{relation + "[[group]]\n[[group.statement]]\nrelation = 'order'", 6, `such as "orders"`},
		{relation + "[[relation.index]]\n[[group]]\n[[group.statement]]\nrelation = 'orders_pkey'", 7, `index = "orders_pkey"`},
		{statement, 5, `add does = "read"`},
		{statement + "does = 'updat'", 7, `did you mean "update"`},
		{statement + "does = 'insert'\nkeys = 'zipf'", 8, "chooses no row"},
		{statement + "does = 'range'\nrows = [9, 2]", 8, "from 9 to"},
		{read + "index = 'i'", 8, "declare one with [[relation.index]]"},
		{read + "keys = 'zipfian'", 8, `did you mean "zipf"`},
		{read + "keys = 'same'", 8, "under one [[group.transaction]]"},
		{read + "exponent = 1", 8, `set keys to "zipf" or "latest"`},
		{read + "keys = 'zipf'\nexponent = 0", 9, "above 0"},
		{read + "keys = 'zipf'\nexponent = nan", 9, "above 0"},
		{read + "keys = 'gaussian'\nparameter = 1", 9, "use 2 to 1000"},
		{read + "keys = 'hotset'\nhot_rows = 10", 9, `such as "10%"`},
		{read + "keys = 'hotset'\nhot_rows = 0", 9, "would be empty"},
		{read + "rows = 5", 8, `does = "range"`},
		{read + "weight = -1", 8, "above 0"},
		{read + "times = [1, 2, 3]", 8, "times = [5, 15]"},
		{relation + "[[group]]\nworkload = 'zipf'\nstatement = [{relation = 'orders', does = 'read'}]", 4, "would never run"},
		{"[[group]]\nzipf = 0.9", 2, "write zipf.exponent"},
		{inside, 5, "add a [[group.transaction.statement]]"},
		{inside + "[[group.transaction.statement]]\nweight = 2", 7, "move weight up"},
		{inside + "statement = [\n" + strings.Repeat("{relation = 'orders', does = 'read'},\n", 1025) + "]", 1031, "1024 statements"},
	} {
		_, err := scenarios.Parse("f", strings.NewReader(c.text))
		if !badinput.IsFault(err) || !strings.HasPrefix(err.Error(), fmt.Sprintf("f:%d: ", c.line)) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.200q gives %v; want line %d and %q", c.text, err, c.line, c.want)
		}
	}
}

// A file is refused as bad input, or else it is written back whole, and its backends make accesses.
func FuzzOwnTables(f *testing.F) {
	for _, text := range testenv.Mutants(ownTablesSample(f), 400) {
		f.Add(text)
	}
	f.Add(ownTablesSample(f))
	f.Add("relation = []\ngroup = [{statement = [], transaction = [{statement = []}]}]")
	f.Add(`relation = [{name = "a", size = "16TB", index = [{size = "16TB"}]}, {name = "b", pages = 1, rows = 1, index = [{}]}]
		group = [{transaction = [{statement = [{relation = "b", does = "insert"}, {relation = "a", does = "range", keys = "same"},
		{relation = "a", does = "read", keys = "zipf", exponent = 1e-300}, {relation = "b", does = "read", keys = "same"}]}]}]`)
	f.Fuzz(func(t *testing.T, text string) {
		sc, err := scenarios.Parse("f", strings.NewReader(text))
		if err != nil && !badinput.IsFault(err) {
			t.Fatalf("%v does not blame the input", err)
		}
		if err != nil || sc.Schema() == nil {
			return
		}
		again, err := scenarios.Parse("f", bytes.NewReader(sc.TOML()))
		if err != nil || !reflect.DeepEqual(again.Groups(0), sc.Groups(0)) || !reflect.DeepEqual(again.Schema(), sc.Schema()) {
			t.Fatalf("it differs, or gives %v, after being saved as\n%s", err, sc.TOML())
		}
		for _, g := range sc.Groups(0) {
			if g.Transactions == nil {
				continue
			}
			g.Backends, g.Nodes, g.Phases = 1, nil, []workload.Phase{{Workload: workload.Mix, Until: workload.Forever}}
			clients, err := workload.Plan{Schema: sc.Schema(), ZipfExponent: 1, Groups: []workload.Group{g}}.Clients()
			if err != nil {
				t.Fatalf("the reader accepts what the workload does not: %v", err)
			}
			for step := range int64(200) {
				if _, declared := sc.Schema().Relation(clients[0].Next(step).Page.Relation()); !declared {
					t.Fatal("an access is to no declared relation")
				}
			}
		}
	})
}
