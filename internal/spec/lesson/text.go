package lesson

import (
	"regexp"
	"slices"
	"strings"

	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

// placeholder matches whatever in braces is meant as a measure, well formed or
// not. A set of pages such as {A, B} or {7} is ordinary text.
var placeholder = regexp.MustCompile(`\{\s*(?:[A-Za-z]+\.[^{}\s]+|(?:[A-Za-z][ _:])?[A-Za-z_]{3,}(?:\([^{}\s]+\))?)\s*\}`)

// Placeholders lists the measures in braces in a text, each with its braces.
func Placeholders(text string) []string {
	return slices.DeleteFunc(placeholder.FindAllString(text, -1), isOrdinary)
}

// isOrdinary reports whether a match is a word in capitals, such as {COOL}, that is no measure's name.
func isOrdinary(found string) bool {
	inside := insideOf(found)
	return !strings.Contains(inside, ".") && inside == strings.ToUpper(inside) && !slices.Contains(MeasureNames(), strings.ToLower(inside))
}

func insideOf(placeholder string) string { return strings.TrimSpace(strings.Trim(placeholder, "{}")) }

// CheckPlaceholder finds what is wrong with one of [Placeholders], on a page with so many panes.
func CheckPlaceholder(found string, panes int) error {
	inside := insideOf(found)
	if slices.Contains(MeasureNames(), inside) {
		return badinput.Errorf("%s does not say of which pane; write {A.%s} for the first", usertext.Quote(found), inside)
	}
	_, err := parseMeasure(inside, panes)
	return err
}

// Fill replaces the measures in a checked text with their values.
func Fill(text string, panes []Readings) string {
	return placeholder.ReplaceAllStringFunc(text, func(found string) string {
		m, err := parseMeasure(insideOf(found), len(panes))
		if err != nil {
			return found
		}
		return m.read(panes).text
	})
}
