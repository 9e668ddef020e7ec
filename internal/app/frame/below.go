package frame

import (
	"github.com/coolclock/coolclock/internal/data/census"
	"github.com/coolclock/coolclock/internal/data/naming"
	"github.com/coolclock/coolclock/internal/run/state"
	"github.com/coolclock/coolclock/internal/spec/showing"
)

// A frame carries these as the floors below made them. They have names here so
// that the renderer needs to know only this package.

// What a run shows of itself.
type (
	Buffer    = state.Buffer    // See [state.Buffer].
	Flags     = state.Flags     // See [state.Flags].
	Part      = state.Part      // See [state.Part].
	Probation = state.Probation // See [state.Probation].
	Queued    = state.Queued    // See [state.Queued].
	Ghost     = state.Ghost     // See [state.Ghost].
	Curve     = state.Curve     // See [state.Curve].
)

// The flags of a buffer, and the limits of a [Probation].
const (
	Used    = state.Used
	Dirty   = state.Dirty
	Reading = state.Reading
	Writing = state.Writing

	MostQueued     = state.MostQueued
	MostGhostWords = state.MostGhostWords
)

// What is known of a user's data.
type (
	Names       = naming.Names       // See [naming.Names].
	Tables      = naming.Tables      // See [naming.Tables].
	Holding     = census.Holding     // See [census.Holding].
	UsageCounts = census.UsageCounts // See [census.UsageCounts].
)

// How a link or a lesson asks for a run to be shown.
type (
	View          = showing.View          // See [showing.View].
	ViewSets      = showing.Sets          // See [showing.Sets].
	Tab           = showing.Tab           // See [showing.Tab].
	Zoom          = showing.Zoom          // See [showing.Zoom].
	Selection     = showing.Selection     // See [showing.Selection].
	SelectionKind = showing.SelectionKind // See [showing.SelectionKind].
	Colouring     = showing.Colouring     // See [showing.Colouring].
	Unit          = showing.Unit          // See [showing.Unit].
	Happening     = showing.Happening     // See [showing.Happening].
)

// The values of those.
const (
	MaxPanes  = showing.MaxPanes
	MaxCharts = showing.MaxCharts
	FullSpeed = showing.FullSpeed

	PoolTab    = showing.PoolTab
	MachineTab = showing.MachineTab
	HistoryTab = showing.HistoryTab
	StepsTab   = showing.StepsTab

	Nothing  = showing.Nothing
	ABuffer  = showing.ABuffer
	ABackend = showing.ABackend

	ByState    = showing.ByState
	ByKind     = showing.ByKind
	ByNode     = showing.ByNode
	ByAge      = showing.ByAge
	ByRelation = showing.ByRelation
	ByChange   = showing.ByChange

	Atomic   = showing.Atomic
	Access   = showing.Access
	Eviction = showing.Eviction

	LostClaim    = showing.LostClaim
	Fallback     = showing.Fallback
	Evicted      = showing.Evicted
	Round        = showing.Round
	BackendWrite = showing.BackendWrite
	Difference   = showing.Difference
)

// The lists of those values.
var (
	Colourings = showing.Colourings
	Tabs       = showing.Tabs
	Units      = showing.Units
	Happenings = showing.Happenings
)
