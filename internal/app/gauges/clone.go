package gauges

import (
	"slices"
	"unsafe"

	"github.com/coolclock/coolclock/internal/app/frame"
)

// Clone copies the gauges, for a keyframe. The two share their readings, which never change.
func (g *Gauges) Clone() *Gauges {
	copied := *g
	copied.history.Slices, copied.readings = slices.Clone(g.history.Slices), slices.Clone(g.readings)
	return &copied
}

// Bytes is about the memory that the gauges keep alive, counting in full what they share with their clones.
func (g *Gauges) Bytes() int64 {
	if len(g.readings) == 0 {
		return 0
	}
	slice, r := &g.history.Slices[len(g.readings)-1], &g.readings[len(g.readings)-1]
	each := int64(unsafe.Sizeof(*slice)+unsafe.Sizeof(*r)+unsafe.Sizeof(frame.Sweep{})) + bytesOf(slice.Rows) + bytesOf(slice.Hands) +
		bytesOf(r.Served) + bytesOf(r.Flows) + bytesOf(r.NodeMoves) + bytesOf(r.SocketMoves)
	return each * int64(len(g.readings))
}

func bytesOf[T any](list []T) int64 {
	var one T
	return int64(cap(list)) * int64(unsafe.Sizeof(one))
}
