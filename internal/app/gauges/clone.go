package gauges

import "slices"

// Clone copies the gauges, for a keyframe. The two share their readings, which never change.
func (g *Gauges) Clone() *Gauges {
	copied := *g
	copied.history.Slices, copied.readings = slices.Clone(g.history.Slices), slices.Clone(g.readings)
	return &copied
}
