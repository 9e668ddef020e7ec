package stream

import (
	"path"
	"strings"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/text/badinput"
)

// viewer is what a client and a playback share: the last frame that came, and
// what is laid over it here.
type viewer struct {
	decoder  Decoder
	frame    frame.Frame
	notice   frame.Notice
	revision int64
	changed  bool
}

func (v *viewer) about() About {
	if v.decoder.scene == nil {
		return About{}
	}
	return v.decoder.scene.About
}

func (v *viewer) tell(text string, isError bool) {
	v.notice, v.changed = frame.Notice{Text: text, IsError: isError}, true
}

// shown is a copy of the frame to hand out.
func (v *viewer) shown() *frame.Frame {
	if v.changed {
		v.revision, v.changed = v.revision+1, false
	}
	f := v.frame
	if f.Revision = v.revision; v.notice.Text != "" {
		f.Notice = v.notice
	}
	return &f
}

// Export implements [frame.Source]. The charts have only the stretch that they show.
func (v *viewer) Export(what frame.Export) (frame.File, error) {
	name := strings.TrimSuffix(path.Base(strings.ReplaceAll(v.frame.Scenario, `\`, "/")), ".toml")
	switch {
	case len(v.frame.Panes) == 0:
		return frame.File{}, badinput.Errorf("nothing is open yet")
	case what == frame.ScenarioFile:
		return frame.File{Name: name + ".toml", MediaType: "application/toml", Data: []byte(v.about().TOML)}, nil
	case what == frame.ChartCSV:
		return frame.CSVFile(name+"-charts.csv", v.frame.ChartRecords())
	}
	return frame.File{}, badinput.Errorf("the table is for a reference string")
}

// Link implements [frame.Source].
func (v *viewer) Link() string { return v.about().Link }
