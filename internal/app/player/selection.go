package player

import (
	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/spec/lesson"
)

// activate makes a pane the one that atomic steps and the selection are in.
func (t *timeline) activate(pane int64) {
	if pane >= 0 && pane < int64(len(t.panes)) {
		t.active = int(pane)
	}
}

// choose selects a buffer or a backend of the active pane, or nothing if there is no such one.
func (t *timeline) choose(kind frame.SelectionKind, index int64) {
	t.selection = frame.Selection{}
	if !t.isOpen() {
		return
	}
	pane := t.activePane()
	pane.sync()
	if index == lesson.SelectTouched {
		index = int64(pane.focus())
	}
	count := pane.size
	if kind == frame.ABackend {
		count = pane.view.Backends
	}
	if index >= 0 && index < int64(count) {
		t.selection = frame.Selection{Kind: kind, Index: int(index)}
	}
}

// reselect brings back an earlier selection, unless the viewer has made another since.
func (t *timeline) reselect(s frame.Selection) {
	if s.Kind != frame.Nothing && t.selection.Kind == frame.Nothing {
		t.choose(s.Kind, int64(s.Index))
	}
}

// selectedPage is the page in the selected buffer, if a buffer is selected and holds one.
func (t *timeline) selectedPage() (page engine.Page, ok bool) {
	if t.selection.Kind != frame.ABuffer {
		return 0, false
	}
	pane := t.activePane()
	pane.sync()
	b := pane.buffer(engine.Buffer(t.selection.Index))
	return b.Page, b.Is(frame.Used)
}
