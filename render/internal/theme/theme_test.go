package theme

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/coolclock/coolclock/render/internal/paint"
)

// visions act on linear RGB. The figures are those of Machado, Oliveira and
// Fernandes (2009) at full severity.
var visions = map[string][3]mgl64.Vec3{
	"normal":       {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
	"protanopia":   {{0.152286, 1.052583, -0.204868}, {0.114503, 0.786281, 0.099216}, {-0.003882, -0.048116, 1.051998}},
	"deuteranopia": {{0.367322, 0.860646, -0.227968}, {0.280085, 0.672501, 0.047413}, {-0.011820, 0.042940, 0.968881}},
	"tritanopia":   {{1.255528, -0.076749, -0.178779}, {-0.078411, 0.930809, 0.147602}, {0.004733, 0.691367, 0.303900}},
}

func luminance(c paint.Colour, vision string) float64 {
	linear := func(v uint8) float64 { return math.Pow((float64(v)/255+0.055)/1.055, 2.4) }
	rgb, m := mgl64.Vec3{linear(c.R), linear(c.G), linear(c.B)}, visions[vision]
	return mgl64.Vec3{0.2126, 0.7152, 0.0722}.Dot(mgl64.Vec3{m[0].Dot(rgb), m[1].Dot(rgb), m[2].Dot(rgb)})
}

// lightness is CIE L*, from 0 to 100.
func lightness(c paint.Colour, vision string) float64 {
	return 116*math.Cbrt(luminance(c, vision)) - 16
}

func TestStatesDifferInLightnessForEveryone(t *testing.T) {
	for name, theme := range map[string]*Theme{"dark": Dark, "light": Light} {
		for vision := range visions {
			for _, c := range []struct {
				what    string
				colours []paint.Colour
				least   float64
			}{
				{"usage", theme.Heat, 3},
				{"empty, COOL, HOT and HOT+ref", []paint.Colour{theme.Empty, theme.Heat[0], theme.Heat[3], theme.Heat[5]}, 10},
				{"probation", theme.Probation, 10},
				{"age", theme.Age, 6},
				{"heap and index", theme.Kinds[:2], 30},
			} {
				direction := math.Copysign(1, lightness(c.colours[1], vision)-lightness(c.colours[0], vision))
				for i, colour := range c.colours[1:] {
					if step := direction * (lightness(colour, vision) - lightness(c.colours[i], vision)); step < c.least {
						t.Errorf("%s theme, %s vision: step %d of %s is %.1f L*, want %v", name, vision, i, c.what, step, c.least)
					}
				}
			}
		}
	}
}

// The ratio is WCAG 2's for ordinary text.
func TestTextHasContrast(t *testing.T) {
	for name, theme := range map[string]*Theme{"dark": Dark, "light": Light} {
		pairs := [][2]paint.Colour{{theme.OnAccent, theme.Accent}, {theme.Text, theme.Hover}, {theme.Muted, theme.Control}}
		for _, ink := range append([]paint.Colour{theme.Text, theme.Muted, theme.Accent, theme.Good, theme.Bad, theme.Lead}, theme.Series...) {
			pairs = append(pairs, [2]paint.Colour{ink, theme.Panel})
		}
		for _, fill := range theme.Heat {
			pairs = append(pairs, [2]paint.Colour{Ink(fill), fill})
		}
		for _, pair := range pairs {
			a, b := luminance(pair[0], "normal")+0.05, luminance(pair[1], "normal")+0.05
			if ratio := max(a/b, b/a); ratio < 4.5 {
				t.Errorf("%s theme: %v on %v is %.1f to 1", name, pair[0], pair[1], ratio)
			}
		}
	}
}
