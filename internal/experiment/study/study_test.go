package study

import (
	"fmt"
	"strings"
	"testing"

	"github.com/coolclock/coolclock/internal/run/runner"
	"github.com/coolclock/coolclock/internal/spec/link"
	"github.com/coolclock/coolclock/scenarios"
)

func TestAnAnswerHasEachArmsOwnRunAndItsRatioToTheFirst(t *testing.T) {
	const settings = "buffers=128 warmup=0 accesses=2000 in_turns=true"
	question := Question{
		Name: "q", Title: "Which?", Scenarios: []Load{{"a load", "zipf", settings}},
		Arms: arms("stock", "lru"), Measures: []Measure{misses, meanTicks},
	}
	job := Job{Questions: []Question{question, question}, Change: func(*scenarios.Scenario) error { return nil }}
	answers, err := job.Run(t.Context())
	if err != nil || len(answers) != 2 || len(job.trials) != 2 {
		t.Fatalf("%d answers from %d runs, which they should share: %v", len(answers), len(job.trials), err)
	}

	cells := answers[0].Cells()
	if len(cells) != 3 { // The textbook policy has no ticks.
		t.Fatalf("the cells are %+v", cells)
	}
	l, err := link.Parse(cells[1].Link)
	if err != nil {
		t.Fatal(err)
	}
	alone, err := runner.Results(l.Scenario, runner.Options{Driver: runner.Sim})
	if err != nil || alone[0].Policy != "lru" || float64(alone[0].Misses) != cells[1].Value {
		t.Errorf("%+v is not what its link gives: %v", cells[1], err)
	}
	if want := fmt.Sprintf("%.3f", cells[1].Value/cells[0].Value); !strings.Contains(answers[0].Text(), want) {
		t.Errorf("the text lacks the ratio %s:\n%s", want, answers[0].Text())
	}
}

func TestEveryQuestionCanBePlanned(t *testing.T) {
	job := Job{Traces: Recorded(), Change: func(*scenarios.Scenario) error { return nil }}
	for i := range Questions {
		if rows, err := job.plan(&Questions[i]); err != nil || len(rows) == 0 {
			t.Errorf("%s has %d rows: %v", Questions[i].Name, len(rows), err)
		}
	}
}
