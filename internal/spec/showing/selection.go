package showing

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

// Selection is a buffer or a backend in the active pane.
type Selection struct {
	Kind  SelectionKind
	Index int
}

// SelectionKind says what is selected.
type SelectionKind uint8

// The kinds of selection.
const (
	Nothing SelectionKind = iota
	ABuffer
	ABackend
)

// String writes buffer:INDEX or backend:INDEX, or nothing.
func (s Selection) String() string {
	switch s.Kind {
	case ABuffer:
		return fmt.Sprint("buffer:", s.Index)
	case ABackend:
		return fmt.Sprint("backend:", s.Index)
	default:
		return ""
	}
}

// ParseSelection reads what String writes for a buffer or a backend.
func ParseSelection(text string) (Selection, error) {
	word, number, _ := strings.Cut(text, ":")
	kind := map[string]SelectionKind{"buffer": ABuffer, "backend": ABackend}[word]
	index, err := strconv.ParseUint(number, 10, 31)
	if kind == Nothing || err != nil {
		return Selection{}, badinput.Errorf("select cannot be %s; write buffer:12 or backend:3", usertext.Quote(text))
	}
	return Selection{kind, int(index)}, nil
}
