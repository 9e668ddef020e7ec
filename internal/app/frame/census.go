package frame

// Census describes a frame whose panes are snapshots of a real server, and not runs.
type Census struct {
	Status    string // of the polling, or empty for files
	Relations []CensusRow
	More      int // relations that are left out
}

// CensusRow is one relation.
type CensusRow struct {
	Name  string
	Shade int // its fill when the colouring is by relation
	Panes []Holding
}

// Offered lists the colourings that a frame can have.
func (f *Frame) Offered() []Colouring {
	switch {
	case f.Census == nil:
		return Colourings
	case len(f.Panes) > 1:
		return []Colouring{ByState, ByRelation, ByKind, ByChange}
	}
	return []Colouring{ByState, ByRelation, ByKind}
}
