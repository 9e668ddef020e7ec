package source

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/coolclock/coolclock/engine/trace"
	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/internal/data/dataset"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/usertext"
	"github.com/coolclock/coolclock/scenarios"
)

// lastTrace is the trace that was opened last, with the user's choices for it. They go with no other file.
type lastTrace struct {
	file    frame.Command
	flags   string
	options trace.Options
	columns *frame.Columns // It is set while they must be picked.
}

// open turns to another file. Flags that were given before any trace are for the first.
func (l *lastTrace) open(file frame.Command) {
	if l.file.Content != nil && l.file.Content != file.Content {
		*l = lastTrace{}
	}
	l.file = file
}

func (s *Switch) readTrace(file frame.Command) error {
	s.trace.open(file)
	t, err := dataset.ReadTrace(file.Name, file.Content, s.trace.options, s.loads.Report)
	var question *trace.ColumnsError
	switch {
	case errors.As(err, &question):
		name := usertext.Printable(filepath.Base(file.Name))
		s.trace.columns = &frame.Columns{File: name, Header: question.Header, Rows: question.Rows}
		if separators := s.trace.options.Separators; separators != "" {
			s.trace.columns.Flags = "--separators " + separators
		}
		return badinput.Errorf("%s: %s. Pick its columns, or give flags such as --key in Open.", name, question.Reason)
	case err != nil && strings.Contains(err.Error(), " --"):
		return badinput.Errorf("%w. Such flags go in the last field of Open", err)
	case err != nil:
		return err
	}
	s.trace.columns = nil
	s.play(scenarios.OfTrace(t))
	return nil
}

// reread tries the last trace again, with some flags.
func (s *Switch) reread(flags string) error {
	options, err := trace.ParseOptions(flags)
	if err != nil {
		return err
	}
	s.trace.flags, s.trace.options = flags, options
	if s.trace.file.Content != nil {
		s.enqueue(s.trace.file)
	}
	return nil
}
