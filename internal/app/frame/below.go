package frame

import (
	"github.com/coolclock/coolclock/internal/data/activity"
	"github.com/coolclock/coolclock/internal/data/naming"
	"github.com/coolclock/coolclock/internal/run/state"
	"github.com/coolclock/coolclock/internal/spec/showing"
)

// A frame carries these as the floors below made them. They have names here so
// that the renderer needs to know only this package.

// What a run shows of itself.
type (
	// Buffer is [state.Buffer].
	Buffer = state.Buffer
	// Flags is [state.Flags].
	Flags = state.Flags
	// Part is [state.Part].
	Part = state.Part
	// Probation is [state.Probation].
	Probation = state.Probation
	// Queued is [state.Queued].
	Queued = state.Queued
	// Ghost is [state.Ghost].
	Ghost = state.Ghost
	// Curve is [state.Curve].
	Curve = state.Curve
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
	// Names is [naming.Names].
	Names = naming.Names
	// Tables is [naming.Tables].
	Tables = naming.Tables
	// Holding is [activity.Holding].
	Holding = activity.Holding
	// UsageCounts is [activity.UsageCounts].
	UsageCounts = activity.UsageCounts
)

// How a link or a lesson asks for a run to be shown.
type (
	// View is [showing.View].
	View = showing.View
	// ViewSets is [showing.Sets].
	ViewSets = showing.Sets
	// Tab is [showing.Tab].
	Tab = showing.Tab
	// Zoom is [showing.Zoom].
	Zoom = showing.Zoom
	// Selection is [showing.Selection].
	Selection = showing.Selection
	// SelectionKind is [showing.SelectionKind].
	SelectionKind = showing.SelectionKind
	// Colouring is [showing.Colouring].
	Colouring = showing.Colouring
	// Unit is [showing.Unit].
	Unit = showing.Unit
	// Happening is [showing.Happening].
	Happening = showing.Happening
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
