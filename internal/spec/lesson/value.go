package lesson

import (
	"fmt"
	"math"
	"strconv"

	"github.com/coolclock/coolclock/internal/text/number"
)

// unit says what a measure can be compared with.
type unit uint8

const (
	whole        unit = iota
	average           // a number that is shown with one decimal
	percentage        // a number from 0 to 100
	wordOrNumber      // the name of a page or of a state
)

// value is a number with the text that a lesson shows for it. A word has NaN as its number.
type value struct {
	number float64
	text   string
}

func count(n int64) value     { return value{float64(n), number.Count(n)} }
func mean(x float64) value    { return value{x, fmt.Sprintf("%.1f", x)} }
func percent(x float64) value { return value{x, fmt.Sprintf("%.1f%%", x)} }

// word keeps the number of a name such as 7, so that pages and usage counts compare as numbers.
func word(text string) value {
	if number, err := strconv.ParseFloat(text, 64); err == nil && !math.IsInf(number, 0) {
		return value{number, text}
	}
	return value{math.NaN(), text}
}

func (v value) isWord() bool { return math.IsNaN(v.number) }

// apart writes two values with as many decimals as it takes to tell them apart.
func apart(a, b value) (string, string) {
	if a.isWord() || b.isWord() {
		return a.text, b.text
	}
	const mostDecimals = 15
	rounded := func(v value, decimals int) string {
		scale := math.Pow10(decimals)
		return strconv.FormatFloat(math.Round(v.number*scale)/scale, 'f', -1, 64)
	}
	decimals := 2
	for decimals < mostDecimals && a.number != b.number && rounded(a, decimals) == rounded(b, decimals) {
		decimals++
	}
	return rounded(a, decimals), rounded(b, decimals)
}
