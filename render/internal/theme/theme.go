// Package theme holds every colour, font and spacing of the picture.
//
// Along each ramp lightness only rises or only falls, so that the order of
// states survives colour blindness, a projector and a grey printout.
package theme

import (
	"math"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/render/internal/paint"
)

// Theme is a set of colours.
type Theme struct {
	Background, Panel, Control, Hover, Rule paint.Colour
	Text, Muted                             paint.Colour
	Accent, OnAccent                        paint.Colour
	Focus, Good, Bad                        paint.Colour

	Empty, Track     paint.Colour // an unused buffer; a lane with nothing on it
	Hand, Lead, Ring paint.Colour

	Headers, Scan paint.Colour // a step on a buffer's header; pages that a scan loaded

	Heat, Age, Probation []paint.Colour // ramps
	Supplies             []paint.Colour // a smooth ramp, from no cold buffers to plenty
	Kinds, Nodes         []paint.Colour // sets
	Series               []paint.Colour // one for each pane
}

func colours(rgb ...uint32) []paint.Colour {
	all := make([]paint.Colour, len(rgb))
	for i, c := range rgb {
		all[i] = paint.Hex(c)
	}
	return all
}

// Dark is the default.
var Dark = &Theme{
	Background: paint.Hex(0x0d1219), Panel: paint.Hex(0x161d27), Control: paint.Hex(0x253040), Hover: paint.Hex(0x334156),
	Rule: paint.Hex(0x283342), Text: paint.Hex(0xe9eef5), Muted: paint.Hex(0x9aa8bb),
	Accent: paint.Hex(0xffc94d), OnAccent: paint.Hex(0x1b1500),
	Focus: paint.Hex(0x7cc4ff), Good: paint.Hex(0x7fe0a8), Bad: paint.Hex(0xff8578),
	Empty: paint.Hex(0x1c2531), Track: paint.Hex(0x1a222e),
	Hand: paint.Hex(0xffffff), Lead: paint.Hex(0x74ecd4), Ring: paint.Hex(0x9dff6b),
	Headers: paint.Hex(0xffc94d), Scan: paint.Hex(0xf7d154),
	Supplies:  colours(0x070b1c, 0x12316e, 0x1f58a3, 0x3a80c9, 0x62a8e8),
	Heat:      colours(0x1f62ad, 0x7a6cb5, 0xc46f8f, 0xf08a3c, 0xfcb843, 0xffe58a),
	Age:       colours(0xf4f9b8, 0xa8dd8c, 0x5cb894, 0x358f96, 0x33628a, 0x37386b),
	Probation: colours(0x1d7a5a, 0x43b581, 0xa5eeb4),
	Kinds:     colours(0x3d5878, 0xffc94d, 0x9aa8bb),
	Nodes:     colours(0xc9a7ff, 0xff92bd, 0x9be57f, 0x6fcbff, 0xffb27a, 0xe9eef5, 0xf2e863, 0x8d9bff),
	Series:    colours(0x7cc4ff, 0xffc94d, 0xff92bd, 0x9be57f),
}

// Light is for projectors, which wash dark tones out.
var Light = &Theme{
	Background: paint.Hex(0xffffff), Panel: paint.Hex(0xf0f3f8), Control: paint.Hex(0xd9e0ea), Hover: paint.Hex(0xc5cfdd),
	Rule: paint.Hex(0xc5cfdd), Text: paint.Hex(0x10161f), Muted: paint.Hex(0x435064),
	Accent: paint.Hex(0x0b57b8), OnAccent: paint.Hex(0xffffff),
	Focus: paint.Hex(0x0b57b8), Good: paint.Hex(0x0b6b38), Bad: paint.Hex(0xb81d13),
	Empty: paint.Hex(0xeef1f6), Track: paint.Hex(0xe6eaf1),
	Hand: paint.Hex(0x000000), Lead: paint.Hex(0x00786a), Ring: paint.Hex(0x0a7a14),
	Headers: paint.Hex(0x9a6400), Scan: paint.Hex(0xe08a00),
	Supplies:  colours(0xfffaf2, 0xd3e6f8, 0xa6cdf2, 0x7db3e8, 0x5b9ade),
	Heat:      colours(0xa6d2f7, 0xb4aeee, 0xe38aa7, 0xe56c1a, 0xab330c, 0x641204),
	Age:       colours(0x1d2466, 0x1f5a96, 0x2589a6, 0x4bb1a8, 0x8fd0a6, 0xd3e6a0),
	Probation: colours(0x8fdcaa, 0x3aa56c, 0x0c5a36),
	Kinds:     colours(0xadc3dd, 0xa83c00, 0x435064),
	Nodes:     colours(0x6b2fc9, 0xc4216c, 0x2b7a10, 0x0968b0, 0xad5200, 0x232b38, 0x7a6c00, 0x3f4bd6),
	Series:    colours(0x0968b0, 0xb84a00, 0xa8207f, 0x2b7a10),
}

// Node is the colour of a NUMA node.
func (t *Theme) Node(node int) paint.Colour { return t.Nodes[node%len(t.Nodes)] }

// relations are six of Okabe and Ito's colours, which the colour-blind can tell apart.
var relations = colours(0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xf0e442)

// nodeFades give neighbouring nodes fills of different lightness. Their lanes differ by place.
var nodeFades = []float64{0, 0.58, 0.3}

// Shade is the fill of a cell.
func (t *Theme) Shade(s frame.Shade) paint.Colour {
	switch s.Scale {
	case frame.ScaleHeat:
		return onRamp(t.Heat, s.At)
	case frame.ScaleAge:
		return onRamp(t.Age, s.At)
	case frame.ScaleProbation:
		return onRamp(t.Probation, s.At)
	case frame.ScaleKind:
		return t.Kinds[int(s.At)%len(t.Kinds)]
	case frame.ScaleRelation:
		return relations[int(s.At)%len(relations)]
	case frame.ScaleOther:
		return t.Muted.Mix(t.Background, 0.5)
	case frame.ScaleNode:
		return t.Node(int(s.At)).Mix(t.Background, nodeFades[int(s.At)%len(nodeFades)])
	default:
		return t.Empty
	}
}

func onRamp(ramp []paint.Colour, at float64) paint.Colour {
	return ramp[int(math.Round(at*float64(len(ramp)-1)))]
}

// Ink is black or white, whichever shows on a fill. The pool's shader has the same rule.
func Ink(fill paint.Colour) paint.Colour {
	if 0.299*float64(fill.R)+0.587*float64(fill.G)+0.114*float64(fill.B) > 0.48*math.MaxUint8 {
		return paint.Hex(0x0d1219)
	}
	return paint.Hex(0xffffff)
}

// The fonts.
var (
	Tiny        = paint.Font{Size: 10}
	TinyStrong  = paint.Font{Size: 10, Bold: true}
	SmallStrong = paint.Font{Size: 12, Bold: true}
	Small       = paint.Font{Size: 12}
	Body        = paint.Font{Size: 13.5}
	Strong      = paint.Font{Size: 13.5, Bold: true}
	Reading     = paint.Font{Size: 15}
	Title       = paint.Font{Size: 17, Bold: true}
)

// The spacings.
const (
	Gap     = 8
	Padding = 12
	Corner  = 6
	Control = 32 // the height of a button
)
