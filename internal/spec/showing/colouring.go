package showing

// Colouring is what the fills show.
type Colouring string

// The colourings.
const (
	ByState    Colouring = "state"
	ByKind     Colouring = "kind"
	ByNode     Colouring = "node"
	ByAge      Colouring = "age"
	ByRelation Colouring = "relation"

	ByChange Colouring = "change" // between two snapshots
)

// Colourings lists those of a run.
var Colourings = []Colouring{ByState, ByKind, ByNode, ByAge, ByRelation}

// Suits reports whether a run can be coloured so.
func (c Colouring) Suits(live bool) bool {
	return c == ByState || c == ByKind || c == ByRelation || !live && (c == ByNode || c == ByAge)
}
