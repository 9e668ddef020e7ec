package player

import (
	"slices"
	"strings"
	"testing"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/spec/policy"
)

func policyFile(name, keys string) frame.Command {
	return frame.Command{Do: frame.OpenFile, Name: name + ".toml", Text: "base = 'in-place'\n" + keys}
}

func TestAPolicyFileRunsBesideTheOthersAndTravelsInTheLink(t *testing.T) {
	p := opened(t, tiny+"&step=1500")
	first := must(t, p, policyFile("mine", "load = 'HOT'")).Panes[2].Rules
	f := must(t, p, policyFile("mine", "load = 'HOT+ref'"))
	if len(f.Panes) != 3 || f.Panes[2].Policy != "mine" || f.Panes[2].Rules == first || f.Step != 1500 || f.Playing {
		t.Fatalf("it shows %q at step %d", f.PolicyTexts, f.Step)
	}
	if results := p.Results(); results[2].Digest == results[1].Digest || everything(opened(t, p.Link())) != everything(p) {
		t.Errorf("the policy changes nothing, or %s is another run", p.Link())
	}

	f = must(t, p, policyFile("second", ""), policyFile("third", ""))
	if !slices.Equal(policy.Names(f.PolicyTexts), []string{"stock", "in-place", "mine", "third"}) || f.Notice.Action != frame.Undo {
		t.Errorf("it shows %q, with the notice %+v", f.PolicyTexts, f.Notice)
	}
	p.Send(policyFile("wrong", "lod = 'HOT'"))
	if notice := p.Settle().Notice.Text; !strings.Contains(notice, "wrong.toml:2") {
		t.Errorf("the notice is %q", notice)
	}
}
