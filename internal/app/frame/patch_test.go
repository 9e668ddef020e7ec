package frame

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/coolclock/coolclock/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestEachSampleLiesInItsOwnSquare(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := Window{Size: rapid.IntRange(2, 5000).Draw(t, "size")}
		draw := func(name string, least, most int) int { return rapid.IntRange(least, most).Draw(t, name) }
		w.Stride, w.Block = draw("stride", 1, w.Size), draw("block", 1, min(w.Size, 9))
		w.Major, w.Majors, w.Minor = draw("major", 0, w.height()), draw("majors", 0, w.height()), draw("minor", 0, w.Stride)
		w.Minors = draw("minors", 0, w.Stride-w.Minor)
		if !w.Valid() {
			t.Fatalf("%+v is not valid", w)
		}
		patch, missing := Patch{Window: w}, 0
		for i := range w.Samples() {
			buf := w.Sampled(i/w.Columns(), i%w.Columns())
			if buf < 0 {
				missing++
			} else if sample, exact := patch.find(buf); buf >= w.Size || sample != i || !exact {
				t.Fatalf("sample %d of %+v is buffer %d, which is found at %d", i, w, buf, sample)
			}
		}
		if missing > w.Columns() {
			t.Fatalf("%d samples of %+v have no buffer, which is more than a ragged last row", missing, w)
		}
	})
}
