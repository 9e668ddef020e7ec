package settings

import (
	"regexp"
	"strings"
)

var (
	// clearlyGrouped is digits in groups, whose marks cannot be a decimal mark: spaces,
	// apostrophes, or a comma or a point that comes more than once. A unit may follow.
	clearlyGrouped = regexp.MustCompile(`^([1-9]\d{0,2}(?:(?:[\p{Zs}'’]\d{3})+|(?:,\d{2,3})+,\d{3}|(?:\.\d{3}){2,}))(\s*\pL*)$`)

	// oneComma is a thousand and more to some readers, and has three decimals to others.
	oneComma = regexp.MustCompile(`^[1-9]\d{0,2},\d{3}$`)

	// pointAndThreeZeros is a whole number to both kinds of reader, and not the same one.
	pointAndThreeZeros = regexp.MustCompile(`^[1-9]\d{0,2}\.000$`)
)

// withoutGrouping turns 1,000,000 into 1000000. It leaves alone a number that
// could be read in two ways, so that the setting refuses it.
func withoutGrouping(text string, t Type) string {
	if t == Integer && oneComma.MatchString(text) {
		return digitsOf(text) // A whole number has no decimals.
	}
	if parts := clearlyGrouped.FindStringSubmatch(text); parts != nil {
		return digitsOf(parts[1]) + parts[2]
	}
	return text
}

func digitsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}
