package paint

import (
	"math"
	"slices"
	"testing"
	"unicode/utf8"
)

func drawn(t *testing.T, text string) (c *Canvas, glyphs int) {
	c, err := NewCanvas()
	if err != nil {
		t.Fatal(err)
	}
	room := Rect{W: 1000, H: 20}
	c.Begin(room, 1, false)
	c.Text(text, room, Font{Size: 12}, Left, Hex(0))
	return c, len(c.vertices) / 4
}

func TestACharacterThatTheFontLacksIsDrawnAsItsCode(t *testing.T) {
	c, glyphs := drawn(t, "a页")
	if missing, _ := c.Missing(); missing != '页' || glyphs != utf8.RuneCountInString("a‹9875›") {
		t.Errorf("%d glyphs were drawn, and %q is said to be missing", glyphs, missing)
	}
	font := Font{Size: 12}
	if got, want := c.Width("页", font), c.Width("‹9875›", font); math.Abs(got-want) > 1e-9 {
		t.Errorf("it is measured as %v wide, and drawn %v wide", got, want)
	}
	if lines := c.Wrap("页面", font, 1); !slices.Equal(lines, []string{"页", "面"}) {
		t.Errorf("in no room it wraps as %q", lines)
	}
}

func TestSpacesAndInvisibleCharactersAreNotMissing(t *testing.T) {
	c, glyphs := drawn(t, "Bélády\u3000λ\u200bж\ufe0f")
	if missing, found := c.Missing(); found || glyphs != 8 {
		t.Errorf("%d glyphs were drawn, and %q is said to be missing", glyphs, missing)
	}
}
