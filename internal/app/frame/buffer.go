package frame

import (
	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/textbook"
)

// Buffer is one buffer of any policy. An empty, unpinned one is the zero value.
type Buffer struct {
	Word     engine.State // 0 under a textbook policy
	Page     engine.Page
	LoadedAt int64 // the step; kept only for a run that is drawn, and not under live
	Pins     int32
	Kind     engine.Kind
	Level    uint8 // the usage field, or the textbook policy's level
	Node     uint8 // of the backend that loaded the page; kept as LoadedAt is
	Flags    Flags
}

// Flags are the marks on a Buffer.
type Flags uint8

// The flags.
const (
	Used Flags = 1 << iota
	Dirty
	Reading
	Writing
)

// Is reports whether the buffer has a flag.
func (b *Buffer) Is(flag Flags) bool { return b.Flags&flag != 0 }

// Token writes the buffer's page as a reference string would: +A if pinned, A* if dirty.
func (b *Buffer) Token(names Names) string {
	if !b.Is(Used) {
		return ""
	}
	text := names.Label(b.Page)
	if b.Pins > 0 {
		text = "+" + text
	}
	if b.Is(Dirty) {
		text += "*"
	}
	return text
}

func flagIf(set bool, flag Flags) Flags {
	if set {
		return flag
	}
	return 0
}

// BufferOf reads one of the engine's buffers.
func BufferOf(h engine.Header) Buffer {
	s := h.State
	if !s.Used() {
		return Buffer{Word: s, Pins: int32(s.Pins())}
	}
	return Buffer{
		Word: s, Page: h.Page, Pins: int32(s.Pins()), Kind: h.Kind, Level: uint8(s.Usage()),
		Flags: Used | flagIf(s.Dirty(), Dirty) | flagIf(!s.Valid(), Reading) | flagIf(s.Valid() && s.InIO(), Writing),
	}
}

// BufferOfFrame reads a textbook pool's frame.
func BufferOfFrame(f textbook.Frame) Buffer {
	return Buffer{Page: f.Page, Pins: f.Pins, Kind: f.Kind, Level: f.Level, Flags: flagIf(f.Used, Used) | flagIf(f.Dirty, Dirty)}
}

// Marks is a buffer's cell, apart from the shade.
func (b *Buffer) Marks() (cell Cell) {
	if b.Pins > 0 {
		cell = CellPinned
	}
	if b.Is(Dirty) {
		cell |= CellDirty
	}
	if b.Is(Reading) {
		cell |= CellReading
	}
	return cell
}

// Cell is all that the picture of the pool needs of one buffer: a shade, and marks.
type Cell uint8

// The parts of a Cell.
const (
	CellShade   Cell = 1<<5 - 1 // indexes Pane.Shades; 0 is an empty buffer
	CellPinned  Cell = 1 << 5
	CellDirty   Cell = 1 << 6
	CellReading Cell = 1 << 7
)

// Shade is one fill, with its entry in the legend.
type Shade struct {
	Label string // empty if no buffer can have it
	Short string // to print on a cell
	Scale Scale
	At    float64 // its place on a ramp, from 0 to 1, or its number in a set
	Ref   bool    // it has the reference bit's dot
}

// Scale is a family of colours.
type Scale uint8

// The scales.
const (
	ScaleEmpty Scale = iota
	ScaleHeat
	ScaleKind
	ScaleNode
	ScaleAge
	ScaleRelation
	ScaleOther // a plain grey
	ScaleProbation
)

// Colouring is what the fills show.
type Colouring string

// The colourings.
const (
	ByState Colouring = "state"
	ByKind  Colouring = "kind"
	ByNode  Colouring = "node"
	ByAge   Colouring = "age"

	// These are for snapshots.
	ByRelation Colouring = "relation"
	ByChange   Colouring = "change"
)

// Colourings lists those of a run.
var Colourings = []Colouring{ByState, ByKind, ByNode, ByAge}

// NoOrigins says why a colouring does not suit a run.
const NoOrigins = "A live run does not note who loads a page or when, since that would slow it down."

// Suits reports whether a run can be coloured so.
func (c Colouring) Suits(live bool) bool {
	return c == ByState || c == ByKind || !live && (c == ByNode || c == ByAge)
}
