package paint

import (
	"fmt"
	"strings"
	"unicode"
)

// StandIn is what is drawn for a character that the font lacks: its code. The
// font's own box would make every such character look the same.
func StandIn(char rune) string { return fmt.Sprintf("‹%04X›", char) }

// Missing is a character that the last frame had to draw as its [StandIn].
func (c *Canvas) Missing() (char rune, found bool) { return c.missing, c.missing != 0 }

// replacement is what to draw for a character that the font lacks. Any space is
// a space, and a character that only guides a typesetter is nothing.
func replacement(char rune) (text string, isStandIn bool) {
	switch {
	case unicode.IsSpace(char):
		return " ", false
	case unicode.In(char, unicode.Cc, unicode.Cf, unicode.Variation_Selector):
		return "", false
	default:
		return StandIn(char), true
	}
}

// drawable replaces the characters of a text that the font lacks.
func (c *Canvas) drawable(text string) string {
	if !strings.ContainsFunc(text, c.glyphs.lacks) {
		return text
	}
	var out strings.Builder
	for _, char := range text {
		if !c.glyphs.lacks(char) {
			out.WriteRune(char)
			continue
		}
		other, isStandIn := replacement(char)
		out.WriteString(other)
		if isStandIn && c.missing == 0 {
			c.missing = char
		}
	}
	return out.String()
}
