package scenarios

import (
	"fmt"
	"math/bits"
	"path/filepath"
	"strings"

	"github.com/coolclock/coolclock/internal/data/dataset"
	"github.com/coolclock/coolclock/internal/spec/settings"
	"github.com/coolclock/coolclock/internal/text/number"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

// OfTrace plays a trace under the policy that viz replay starts from, on a pool of about a tenth of its pages.
// With no trace, the scenario has no load, and running it is an error.
func OfTrace(t *dataset.Trace) Scenario {
	const fewest, most = 4, 1 << 16
	s := Scenario{Policies: []string{DefaultPolicy}, Settings: settings.Defaults()}
	if t == nil {
		return s
	}
	s.Name, s.Trace = t.Name, t
	s.Title = usertext.Printable(filepath.Base(t.Name))
	s.Description = usertext.Printable(fmt.Sprintf("%s accesses to about %s pages, read as %s.",
		number.Count(t.Accesses), number.Count(int64(t.Pages)), strings.Join(append([]string{t.First.String()}, t.First.Notes()...), "; ")))

	v := &s.Settings
	powerOfTwo := 1 << bits.Len(uint(t.Pages/14))
	v.Buffers = max(min(powerOfTwo, most), fewest, t.LeastBuffers)
	v.Accesses, v.WALLogged = settings.MaxSteps, false
	v.Nodes.Default(1)
	return s
}

// StartFrom has the scenario begin with a snapshot's pool, or with an empty one if that is nil.
func (s *Scenario) StartFrom(snapshot *dataset.Snapshot) {
	s.Start = snapshot
	if snapshot == nil {
		return
	}
	s.Settings.Buffers = snapshot.Buffers
	s.Description += usertext.Printable(" The pool starts as " + filepath.Base(snapshot.Name) +
		", with the hand at buffer 0, since a snapshot does not show it. " +
		"The load is generated: of the snapshot's pages it asks only for pgbench's.")
}

// IsPrivate reports whether the scenario rests on a user's data, which neither a link nor its file carries.
func (s *Scenario) IsPrivate() bool { return s.Trace != nil || s.Start != nil }
