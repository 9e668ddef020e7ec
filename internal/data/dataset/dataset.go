// Package dataset is a user's own trace or snapshot, in the form that a run and the app need.
package dataset

import (
	"io"
	"regexp"
	"strings"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/trace"
	"github.com/coolclock/coolclock/internal/text/progress"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

var tomlLine = regexp.MustCompile(`(?m)^\s*([\w."-]+\s*=|\[\[?[\w.]+]]?\s*$)`)

// IsData reports whether a file is for this package, and is no TOML document. It goes by the name and the first part.
func IsData(name, head string) bool {
	const enough = 4096
	text, _ := io.ReadAll(usertext.Decode(strings.NewReader(head[:min(len(head), enough)]))) // memory can always be read
	lines := 0
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			lines++
		}
	}
	return !strings.HasSuffix(strings.ToLower(name), ".toml") && 3*len(tomlLine.FindAll(text, -1)) < lines
}

// watched tells how much of a file has been read, and stops at the watcher's error.
type watched struct {
	*io.SectionReader
	tell progress.Func
	read int64
	err  error
}

func watch(content *io.SectionReader, tell progress.Func) *watched {
	return &watched{SectionReader: Rewound(content), tell: tell}
}

func (w *watched) tellShare() error {
	return w.tell.Tell(float64(w.read)/float64(max(w.Size(), 1)), "reading the file")
}

func (w *watched) Read(p []byte) (int, error) {
	if w.err == nil {
		w.err = w.tellShare()
	}
	if w.err != nil {
		return 0, w.err
	}
	n, err := w.SectionReader.Read(p)
	w.read += int64(n)
	return n, err
}

// Rewound reads a file from its start, whoever else is reading it.
func Rewound(content *io.SectionReader) *io.SectionReader {
	return io.NewSectionReader(content, 0, content.Size())
}

// named names the relations of a file, whose numbers in the pool start at some number.
func named(relations *trace.Relations, first engine.Relation) func(engine.Relation) (string, bool) {
	all := relations.All()
	return func(rel engine.Relation) (string, bool) {
		if rel < first || int(rel-first) >= len(all) {
			return "", false
		}
		return usertext.Printable(all[rel-first].String()), true
	}
}
