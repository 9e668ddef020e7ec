package settings

import (
	"fmt"
	"math"
	"strings"

	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

// OfPgbench names the settings that have no effect on a scenario which uses only its own relations.
var OfPgbench = []string{"ratio", "index_levels", "workload", "scan.fraction"}

// ParsePositive reads a number above 0 as a setting would, for a key of a file.
func ParsePositive(name, text string, most float64) (float64, error) {
	return positive(most).read(name, text)
}

// ParseBoolean reads true or false in the same way.
func ParseBoolean(name, text string) (bool, error) { return boolean().read(name, text) }

// ParseSize reads a size as pg_size_pretty prints one, and rounds it to whole pages, of which there is at least one.
// It refuses a bare number, which could be bytes or pages.
func ParseSize(name, text string, mostPages int64) (pages int64, err error) {
	const pageBytes = 8192
	plain := withoutGrouping(strings.TrimSpace(text), Number)
	size, ok := quantity(plain, bufferUnits)
	if !ok {
		size, ok = quantity(plain, map[string]float64{"b": 1. / pageBytes, "bytes": 1. / pageBytes})
	}
	if !ok || size < 0 || size > float64(mostPages) {
		return 0, badinput.Errorf(`%s cannot be %s; use up to %dTB with a unit (bytes, kB, MB, GB or TB), as in "1.5GB", or give pages instead`,
			name, usertext.Quote(text), mostPages*pageBytes>>40)
	}
	return max(int64(math.Round(size)), 1), nil
}

func positive(most float64) codec[float64] {
	c := number(math.SmallestNonzeroFloat64, most)
	c.Range = fmt.Sprintf("a number above 0, up to %.0f", most)
	return c
}
