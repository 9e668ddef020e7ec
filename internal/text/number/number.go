// Package number has the arithmetic and the formatting that reports and pictures share.
package number

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Count writes a whole number with commas.
func Count(n int64) string {
	text := strconv.FormatInt(n, 10)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// Noun is a regular noun as it stands after n.
func Noun(n int64, noun string) string {
	switch {
	case n == 1:
		return noun
	case strings.HasSuffix(noun, "s"):
		return noun + "es"
	default:
		return noun + "s"
	}
}

// Counted writes so many of a thing.
func Counted(n int, noun string) string { return Count(int64(n)) + " " + Noun(int64(n), noun) }

// Brief writes a number to three digits, or a larger one whole.
func Brief(v float64) string {
	if math.Abs(v) >= 99.95 {
		return Count(int64(math.Round(v)))
	}
	return strconv.FormatFloat(v, 'f', min(max(2-int(math.Floor(math.Log10(max(math.Abs(v), 0.01)))), 0), 3), 64)
}

// Ratio is part over whole, or 0 if there is no whole.
func Ratio(part, whole int64) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

// Share writes a part of a whole in percent, with one decimal.
func Share(part, whole int) string {
	return fmt.Sprintf("%.1f%%", 100*Ratio(int64(part), int64(whole)))
}

const buffersPerMB = 128

// GB is the size of so many 8 kB buffers, to four digits and without its unit.
func GB(buffers int) string {
	gb := float64(buffers) / buffersPerMB / 1024
	return strconv.FormatFloat(gb, 'f', max(3-int(math.Floor(math.Log10(max(gb, 1e-6)))), 0), 64)
}

// Size is that size in a unit that suits it.
func Size(buffers int) string { return Bytes(int64(buffers) << 13) }

// Bytes writes an amount of memory in a unit that suits it.
func Bytes(bytes int64) string {
	size, unit := float64(bytes)/1024, "kB"
	for _, larger := range []string{"MB", "GB", "TB"} {
		if math.Abs(size) >= 1000 {
			size, unit = size/1024, larger
		}
	}
	return strconv.FormatFloat(size, 'g', 3, 64) + " " + unit
}
