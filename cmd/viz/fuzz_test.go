package main

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/coolclock/coolclock/internal/input"
	"github.com/coolclock/coolclock/internal/link"
	"github.com/coolclock/coolclock/internal/runner"
	"github.com/coolclock/coolclock/scenarios"
)

func sample(f *testing.F, name string) string {
	text, err := os.ReadFile("testdata/formats/" + name)
	if err != nil {
		f.Fatal(err)
	}
	return string(text)
}

func blamesInput(t *testing.T, err error) {
	t.Helper()
	if err != nil && !input.IsFault(err) {
		t.Fatalf("%v does not blame the input", err)
	}
}

// A document is refused as bad input, or else it survives being saved.
func FuzzTOML(f *testing.F) {
	f.Add(sample(f, "scenario-1.toml"))
	f.Add(sample(f, "lesson-1.toml"))
	f.Add("group = []\n[group.phase]\n")
	f.Add("group = [{ phase = [{ until = 0 }, {}] }]\npage = [1]")
	f.Fuzz(func(t *testing.T, text string) {
		_, err := scenarios.ParseLesson("f", strings.NewReader(text))
		blamesInput(t, err)
		sc, err := scenarios.Parse("f", strings.NewReader(text))
		if blamesInput(t, err); err != nil {
			return
		}
		again, err := scenarios.Parse("f", bytes.NewReader(sc.TOML()))
		if err != nil || !bytes.Equal(again.TOML(), sc.TOML()) {
			t.Fatalf("%v after saving as\n%s", err, sc.TOML())
		}
	})
}

func FuzzLink(f *testing.F) {
	f.Add("#scenario=flood&policy=stock,opt&buffers=1MB&do=5:scan,7:pin:1/2,9:backends:3&step=1e3&pane=1&atomic=4&theme=light")
	f.Add("reference=A+%2BB*+-B&lesson=pins&page=2&bgwriter.delay=3us&ratio=0.001&warmup=1")
	f.Fuzz(func(t *testing.T, text string) {
		l, err := link.Parse(text)
		if blamesInput(t, err); err != nil {
			return
		}
		blamesInput(t, runner.Check(l.Scenario, runner.Options{Driver: runner.Sim, Watched: true}))
		if again, err := link.Parse(l.String()); err != nil || again.String() != l.String() {
			t.Fatalf("%v after writing it as %s", err, l)
		}
	})
}
