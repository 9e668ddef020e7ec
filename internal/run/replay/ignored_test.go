package replay

import (
	"strings"
	"testing"

	"github.com/coolclock/coolclock/engine/trace"
	"github.com/coolclock/coolclock/internal/spec/settings"
	"github.com/coolclock/coolclock/internal/spec/settings/settingstest"
)

func TestEverySettingChangesAReplayOrWarns(t *testing.T) {
	rows := settingstest.Trace()
	play := func(v settings.Values) (*Job, []Outcome, error) {
		job := &Job{Relations: new(trace.Relations), Policies: []string{"stock", "cooling", "clock"}, Sizes: []int{v.Buffers}, Settings: v}
		job.Open = func() (*trace.Reader, error) { return trace.NewReader("trace", strings.NewReader(rows), job.Relations) }
		outcomes, err := job.Run()
		return job, outcomes, err
	}
	base := Defaults()
	base.Buffers = 64
	played, _, err := play(base)
	if err != nil {
		t.Fatal(err)
	}
	kind := settingstest.Kind{
		Base: base,
		Outcome: func(v settings.Values) (text string, err error) {
			_, outcomes, err := play(v)
			for _, o := range outcomes {
				text += o.Result.Digest
			}
			return text, err
		},
		Warns: func(_ settings.Values, name string) bool { return len(played.Ignored([]string{name})) > 0 },
	}
	kind.Check(t)
}
