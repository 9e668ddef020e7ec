package scenarios

import (
	"fmt"
	"math/bits"
	"path/filepath"

	"github.com/coolclock/coolclock/internal/data/dataset"
	"github.com/coolclock/coolclock/internal/spec/settings"
	"github.com/coolclock/coolclock/internal/text/number"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

// OfTrace plays a trace under stock, on a pool of about a tenth of its pages.
func OfTrace(t *dataset.Trace) Scenario {
	const fewest, most = 4, 1 << 16
	s := Scenario{Name: t.Name, Title: usertext.Printable(filepath.Base(t.Name)), Policies: []string{"stock"}, Settings: settings.Defaults(), Trace: t}
	s.Description = usertext.Printable(fmt.Sprintf("%s accesses to about %s pages, read as %s.", number.Count(t.Accesses), number.Count(int64(t.Pages)), t.First))
	v := &s.Settings
	v.Buffers, v.Accesses, v.WALLogged = min(max(1<<bits.Len(uint(t.Pages/14)), fewest), most), settings.MaxSteps, false
	v.Nodes.Default(1)
	return s
}

// StartFrom has the scenario begin with a snapshot's pool.
func (s *Scenario) StartFrom(snapshot *dataset.Snapshot) {
	s.Start, s.Settings.Buffers = snapshot, snapshot.Buffers
	s.Description += usertext.Printable(" The pool starts as " + filepath.Base(snapshot.Name) + ", with the hand at buffer 0, since a snapshot does not show it. " +
		"The load is generated: of the snapshot's pages it asks only for pgbench's.")
}

// IsPrivate reports whether the scenario rests on a user's data, which neither a link nor its file carries.
func (s *Scenario) IsPrivate() bool { return s.Trace != nil || s.Start != nil }
