// Package badinput holds the error that blames the user's input, and suggests
// a known name for an unknown one.
package badinput

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/coolclock/coolclock/internal/text/usertext"
)

// Error is a fault in what the user gave, as opposed to one in the program or
// the machine. The command exits with status 2 on it.
type Error struct{ Err error }

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Errorf is fmt.Errorf for an [Error].
func Errorf(format string, args ...any) error { return &Error{fmt.Errorf(format, args...)} }

// IsFault reports whether err blames the input.
func IsFault(err error) bool {
	var e *Error
	return errors.As(err, &e)
}

// Unknown is the error for a name that is not among those known. It suggests
// the nearest one, and lists them all if they are few.
func Unknown[S ~string](what, name string, known []S) error {
	const mostListed = 20
	message := fmt.Sprintf("unknown %s %s; did you mean %q?", what, usertext.Quote(name), Nearest(name, known))
	if len(known) > mostListed {
		return Errorf("%s (viz list shows them all)", message)
	}
	names := make([]string, len(known))
	for i, k := range known {
		names[i] = string(k)
	}
	return Errorf("%s The choices are %s", message, strings.Join(names, ", "))
}

// OneOf returns nil for a name that is known, and otherwise [Unknown].
func OneOf[S ~string](what string, name S, known []S) error {
	if slices.Contains(known, name) {
		return nil
	}
	return Unknown(what, string(name), known)
}

// Nearest is the known name that needs the fewest edits. A name also matches by
// its last part, so that "delay" and "bgwriter_delay" both find "bgwriter.delay".
func Nearest[S ~string](name string, known []S) (nearest S) {
	name = strings.ToLower(usertext.Shorten(name))
	best := -1
	for _, k := range known {
		distance := 2 * levenshtein.ComputeDistance(name, string(k))
		if _, last, dotted := strings.Cut(string(k), "."); dotted {
			distance = min(distance, 2*levenshtein.ComputeDistance(name, last)+1)
		}
		if len(k) > 3 && len(name) > 2 && (strings.Contains(name, string(k)) || strings.HasPrefix(string(k), name)) {
			distance = min(distance, 3)
		}
		if best < 0 || distance < best {
			best, nearest = distance, k
		}
	}
	return nearest
}
