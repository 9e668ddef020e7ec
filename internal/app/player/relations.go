package player

import (
	"slices"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

// colouredRelations is how many relations get a colour of their own.
const colouredRelations = 6

// relationPalette is the colouring by relation. It is worked out when it is first needed.
type relationPalette struct {
	setup    *runner.Setup
	coloured []engine.Relation
	legend   []frame.Shade // one for each of those, and then one for the rest
}

func (p *relationPalette) shades() []frame.Shade {
	if p.legend != nil {
		return p.legend
	}
	occupants, nameOf := p.setup.Occupants(), p.setup.RelationNames()
	p.coloured = occupants[:min(len(occupants), colouredRelations)]
	for i, rel := range p.coloured {
		name, _ := nameOf(rel) // Every occupant has one.
		p.legend = append(p.legend, frame.Shade{Label: usertext.Shorten(name), Scale: frame.ScaleRelation, At: float64(i)})
	}
	rest := "the rest"
	if nameOf == nil {
		rest = "of no relation"
	}
	p.legend = append(p.legend, frame.Shade{Label: rest, Scale: frame.ScaleOther})
	return p.legend
}

func (p *relationPalette) shadeOf(page engine.Page) uint8 {
	rest := len(p.shades()) - 1
	if i := slices.Index(p.coloured, page.Relation()); i >= 0 {
		return uint8(i)
	}
	return uint8(rest)
}
