package stream

import (
	"path"
	"strings"

	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/text/badinput"
)

// receiver is what a client and a playback share: the last frame that came, and
// what is laid over it here.
type receiver struct {
	decoder  Decoder
	frame    frame.Frame
	notice   frame.Notice
	revision int64
	changed  bool
}

func (r *receiver) about() About {
	if r.decoder.scene == nil {
		return About{}
	}
	return r.decoder.scene.About
}

func (r *receiver) tell(text string, isError bool) {
	r.notice, r.changed = frame.Notice{Text: text, IsError: isError}, true
}

// shown is a copy of the frame to hand out.
func (r *receiver) shown() *frame.Frame {
	if r.changed {
		r.revision, r.changed = r.revision+1, false
	}
	f := r.frame
	f.Revision = r.revision
	if r.notice.Text != "" {
		f.Notice = r.notice
	}
	return &f
}

// Export implements [frame.Source]. The charts have only the stretch that they show.
func (r *receiver) Export(what frame.Export) (frame.File, error) {
	name := strings.TrimSuffix(path.Base(strings.ReplaceAll(r.frame.Scenario, `\`, "/")), ".toml")
	switch {
	case len(r.frame.Panes) == 0:
		return frame.File{}, badinput.Errorf("nothing is open yet")
	case what == frame.ScenarioFile:
		return frame.File{Name: name + ".toml", MediaType: "application/toml", Data: []byte(r.about().TOML)}, nil
	case what == frame.ChartCSV:
		return frame.CSVFile(name+"-charts.csv", r.frame.ChartRecords())
	}
	return frame.File{}, badinput.Errorf("the table is for a reference string")
}

// Link implements [frame.Source].
func (r *receiver) Link() string { return r.about().Link }
