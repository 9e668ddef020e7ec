// Package settings is the one table of settings. TOML files, --set, links, the
// window and the printed reference are all made from it.
package settings

import (
	"time"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/textbook"
	"github.com/coolclock/coolclock/engine/workload"
	"github.com/coolclock/coolclock/internal/spec/race"
	"github.com/coolclock/coolclock/internal/spec/reference"
)

// Auto is a setting that the program works out unless the user fixes it.
type Auto[T any] struct {
	Value T
	Fixed bool
}

// Default fixes the setting at value unless it is fixed already, and returns it.
func (a *Auto[T]) Default(value T) T {
	if !a.Fixed {
		a.Value, a.Fixed = value, true
	}
	return a.Value
}

// Values holds every setting. The table says what each one means.
type Values struct {
	Buffers     int
	Ratio       float64
	IndexLevels int
	Workload    workload.Kind
	Backends    int
	Machine     string
	Nodes       Auto[int]
	Batch       Auto[int]
	Seed        uint64
	Warmup      Auto[int64]
	Accesses    int64
	Reference   reference.String
	InTurns     Auto[bool]

	Table                     engine.Table
	UsageCap                  int
	OneDemotion, DoubleCounts bool
	PartitionBalance          bool
	PartitionLeastRequests    Auto[int]

	Conventions textbook.Conventions

	Race     race.Case
	Schedule race.Schedule
	Fault    engine.Fault

	BgWriterDelay       Auto[time.Duration]
	BgWriterMaxPages    int
	BgWriterMultiplier  float64
	BgWriterLiftCap     bool
	BgWriterFastDensity bool

	RingBulkRead, RingBulkWrite, RingVacuum Auto[int]

	WALLogged         bool
	CheckpointTimeout time.Duration
	CheckpointTarget  float64

	ZipfExponent float64
	ZipfPermute  bool
	ScanFraction float64
	VacuumDirty  float64

	CostStatement, CostRead, CostWrite, CostWALFlush Auto[time.Duration]

	Cores, StorageDepth int
	Slice, CostSwitch   time.Duration
	LineScale           float64

	LivePin       Pinning
	LiveNode      Auto[int]
	LiveMemory    Layout
	LiveHugePages bool
	LivePages     Medium
	LiveWork      time.Duration
}

// Defaults gives every setting its default.
func Defaults() Values {
	var v Values
	for _, s := range table {
		if err := s.Set(&v, s.Default); err != nil {
			panic(err)
		}
	}
	return v
}

// Set parses one setting, found by name.
func (v *Values) Set(name, text string) error {
	s, err := Named(name)
	if err != nil {
		return err
	}
	return s.Set(v, text)
}
