// Package state is what a run shows of itself: its buffers, its hands and the
// structures beside them, as plain values that say nothing of how they are drawn.
package state

import (
	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/textbook"
	"github.com/coolclock/coolclock/internal/data/naming"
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
func (b *Buffer) Token(names naming.Names) string {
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
