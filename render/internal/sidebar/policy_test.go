package sidebar_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/coolclock/coolclock/internal/spec/policy"
	"github.com/coolclock/coolclock/render/internal/screentest"
)

func TestEditingAPolicyRunsItBesideTheOriginal(t *testing.T) {
	const start = "scenario=zipf&policy=in-place&buffers=64&backends=2&warmup=200&bgwriter.delay=1ms&step=1500"
	a := screentest.Start(t, screentest.Size{W: 1280, H: 1800}, start)
	a.Tap("policyA")
	a.Tap(a.Item("Edit this policy"))

	a.Tap("policy-tick-HOT")
	a.Tap(a.Item("stays"))
	if len(a.Frame.Panes) != 1 || !strings.Contains(a.Node("policy-status").Label, "not running yet") || a.Node("policy-save").WhyNot == "" {
		t.Fatalf("a hand that never cools HOT: %s", a.Node("policy-status").Label)
	}
	a.Tap("policy-tick-HOT")
	a.Tap(a.Item("COOL"))
	a.Tap("policy-hit-COOL")
	a.Tap(a.Item("stays"))

	results := a.Player.Results()
	if len(results) != 2 || results[1].Policy != "in-place-edited" || results[1].Digest == results[0].Digest || a.Frame.Step != 1500 {
		t.Fatalf("it shows %q at step %d", a.Frame.PolicyTexts, a.Frame.Step)
	}
	a.Tap("policy-link", "policy-save")
	if other := screentest.Start(t, screentest.Laptop, a.Desk.Copied); other.Player.Results()[1].Digest != results[1].Digest {
		t.Errorf("%s is another run", a.Desk.Copied)
	}
	saved, err := policy.Read(a.Desk.Saved[0].Name, bytes.NewReader(a.Desk.Saved[0].Data))
	if err != nil || saved.Text != a.Frame.PolicyTexts[1] {
		t.Errorf("the file is %s (%v)", saved.Text, err)
	}
}
