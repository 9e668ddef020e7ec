package frame

// Gaze is what one viewer of a shared run has chosen to see. None of it changes the run.
type Gaze struct {
	Active    int
	Selection Selection
	Colouring Colouring
	Windows   [MaxPanes]Window
}

// Follow takes in a command, and reports whether it was one about the gaze.
func (g *Gaze) Follow(c Command) bool {
	switch c.Do {
	case Activate:
		g.Active = int(c.N)
	case SelectBuffer, SelectBackend:
		g.Selection = selectionOf(c)
	case Colour:
		g.Colouring = Colouring(c.Name)
	case Look:
		if c.N >= 0 && c.N < MaxPanes {
			g.Windows[c.N] = c.Window
		}
	default:
		return false
	}
	return true
}

func selectionOf(c Command) Selection {
	switch {
	case c.N < 0:
		return Selection{}
	case c.Do == SelectBackend:
		return Selection{Kind: ABackend, Index: int(c.N)}
	}
	return Selection{Kind: ABuffer, Index: int(c.N)}
}
