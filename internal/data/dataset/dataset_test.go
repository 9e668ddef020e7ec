package dataset

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/trace"
)

func file(text string) *io.SectionReader {
	return io.NewSectionReader(strings.NewReader(text), 0, int64(len(text)))
}

func goOn(float64, string) error { return nil }

func TestDataIsToldFromTOML(t *testing.T) {
	for _, c := range []struct {
		name, head string
		isData     bool
	}{
		{"t", "1\n2\n", true},
		{"t", "url\n/a?x=1\n/b?x=2\n", true},
		{"s", "# mine\nbuffers = 64\n[[group]]\n", false},
		{"s.TOML", "not a setting\n", false},
		{"t", "", false},
	} {
		if IsData(c.name, c.head) != c.isData {
			t.Errorf("%s with %q is data: %v", c.name, c.head, !c.isData)
		}
	}
}

func TestPagesAreCountedExactlyIfFewAndCloselyIfMany(t *testing.T) {
	for pages, tolerance := range map[int]int{100: 0, 50_000: 2500} {
		var text strings.Builder
		for i := range 2 * pages {
			fmt.Fprintln(&text, i%pages)
		}
		read, err := ReadTrace("t", file(text.String()), trace.Options{}, goOn)
		if err != nil {
			t.Fatal(err)
		}
		if read.Accesses != int64(2*pages) || read.Pages < pages-tolerance || read.Pages > pages+tolerance {
			t.Errorf("%d accesses to %d pages, for %d pages", read.Accesses, read.Pages, pages)
		}
	}
}

func TestReadingStopsWhenItIsTold(t *testing.T) {
	stop := errors.New("stop")
	if _, err := ReadTrace("t", file("1\n2\n"), trace.Options{}, func(float64, string) error { return stop }); !errors.Is(err, stop) {
		t.Error(err)
	}
}

func TestAPageThatABusyServerShowedTwiceStartsOnce(t *testing.T) {
	const text = "bufferid,relfilenode,reldatabase,fork,block,isdirty,usagecount\n1,7,5,0,0,f,1\n2,7,5,0,1,f,1\n3,7,5,0,0,t,1\n"
	s, err := ReadSnapshot("s", file(text), new(trace.Relations), goOn)
	if err != nil {
		t.Fatal(err)
	}
	residents, _ := Startable(s.Snapshot, engine.Policies()[0])
	if len(residents) != 2 || residents[0].Buffer != 0 || residents[1].Buffer != 1 {
		t.Errorf("%+v", residents)
	}
}
