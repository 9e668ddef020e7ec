// Package settingstest checks, for one kind of run, that every setting in the table changes the result or warns.
package settingstest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/coolclock/coolclock/internal/spec/settings"
)

// Kind is a kind of run.
type Kind struct {
	Base settings.Values
	// Outcome makes the run. Its text has all that a setting could change, and not the settings themselves.
	Outcome func(settings.Values) (string, error)
	// Warns reports whether the run warns that a setting has no effect.
	Warns func(v settings.Values, name string) bool
	// Strains are tried after those that every kind has. Each is like "buffers=8,ratio=4".
	Strains []string
	// Loose says that the outcome may differ even for a setting that has no effect.
	Loose bool
}

// Check tries other values of each setting. If it warns, they must leave the outcome
// alone. If not, one of them must change the outcome, or the run must refuse all but the one that it has.
func (k *Kind) Check(t *testing.T) {
	t.Helper()
	var bases []base
	for _, strain := range slices.Concat(strains, k.Strains) {
		v := k.Base
		for assignment := range strings.FieldsFuncSeq(strain, func(r rune) bool { return r == ',' }) {
			name, text, _ := strings.Cut(assignment, "=")
			if err := v.Set(name, text); err != nil {
				t.Fatal(err)
			}
		}
		bases = append(bases, base{v, sync.OnceValues(func() (string, error) { return k.Outcome(v) })})
	}
	if _, err := bases[0].outcome(); err != nil {
		t.Fatal(err)
	}

	for _, s := range settings.All() {
		switch {
		case len(others(&s, k.Base)) == 0:
			t.Errorf("%s takes none of the sample values; add one to settingstest", s.Name)
		case !slices.ContainsFunc(others(&s, k.Base), func(v settings.Values) bool { return k.Warns(v, s.Name) }):
			if !k.hasEffect(&s, bases) {
				t.Errorf("%s changes nothing, and does not warn; say what it needs in its row of the table", s.Name)
			}
		case !k.Loose:
			if changed, _ := k.try(&s, bases[0], 2); changed {
				t.Errorf("%s warns that it has no effect, and has one", s.Name)
			}
		}
	}
}

type base struct {
	values  settings.Values
	outcome func() (string, error)
}

func (k *Kind) hasEffect(s *settings.Setting, bases []base) bool {
	for i, b := range bases {
		changed, ran := k.try(s, b, math.MaxInt)
		// Of a few choices, one may be what auto has already chosen.
		isForced := ran == 0 || ran == 1 && s.Default == "auto" && len(others(s, b.values)) > 1 && s.Choices != nil
		if changed || i == 0 && isForced {
			return true
		}
	}
	return false
}

// try runs with other values of a setting until the outcome changes, or so many have run without being refused.
func (k *Kind) try(s *settings.Setting, b base, most int) (changed bool, ran int) {
	before, err := b.outcome()
	if err != nil {
		return false, 0
	}
	for _, v := range others(s, b.values) {
		after, err := k.Outcome(v)
		if err != nil {
			continue
		}
		ran++
		if after != before || ran == most {
			return after != before, ran
		}
	}
	return false, ran
}

// samples are values for each type of setting. A setting is tried with those that it takes.
var samples = map[settings.Type][]string{
	settings.Integer:  {"3", "1", "24", "0", "1000"},
	settings.Number:   {"0.3", "4", "0.01", "0"},
	settings.Duration: {"20us", "1ms", "0", "10s"},
	settings.Name:     {"r8i", "laptop", "A B C A", "dirty-victim", "0:w,1:1,9:0"},
}

// others gives v with each other value of a setting.
func others(s *settings.Setting, v settings.Values) (all []settings.Values) {
	texts := s.Choices
	if texts == nil {
		texts = samples[s.Type]
	}
	for _, text := range texts {
		other := v
		if text != "auto" && s.Set(&other, text) == nil && s.Get(&other) != s.Get(&v) {
			all = append(all, other)
		}
	}
	return all
}

// Trace is a short trace of PostgreSQL's pages with reads, writes, a scan and a kept pin, but no vacuum or bulk load.
func Trace() string {
	random := rand.New(rand.NewPCG(1, 1))
	rows := []string{"relfilenode,fork,block,op,strategy"}
	for i := range 1200 {
		op := []string{"read", "read", "write"}[random.IntN(3)]
		rows = append(rows, fmt.Sprintf("1,0,%d,%s,normal", random.IntN(1+random.IntN(300)), op))
		switch {
		case i%4 == 0:
			rows = append(rows, fmt.Sprintf("2,0,%d,read,bulkread", i/4%90))
		case i%50 == 1:
			rows = append(rows, fmt.Sprintf("3,0,%d,pin,normal", i/50%2))
		case i%50 == 49:
			rows = append(rows, fmt.Sprintf("3,0,%d,unpin,normal", i/50%2))
		}
	}
	return strings.Join(rows, "\n") + "\n"
}

// strains are tried in turn, to bring out an effect that a short and easy run hides.
var strains = []string{
	"",
	"bgwriter.lru_maxpages=1,checkpoint.timeout=2ms,batch=3",
	"buffers=16,bgwriter.lru_multiplier=0.1,nodes=2,checkpoint.timeout=2ms",
	"buffers=61,batch=7,warmup=0,nodes=3",
}
