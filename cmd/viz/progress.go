package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"
)

const progressInterval = 200 * time.Millisecond

// progress keeps one line up to date on a terminal, and is silent in a pipe.
type progress struct {
	terminal io.Writer
	last     time.Time
	width    int
}

func newProgress(w io.Writer) *progress {
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return &progress{terminal: w, last: time.Now()}
	}
	return &progress{}
}

func (p *progress) show(text string) {
	if p.terminal != nil && time.Since(p.last) >= progressInterval {
		p.last, p.width = time.Now(), max(p.width, len(text))
		fmt.Fprintf(p.terminal, "\r%-*s", p.width, text)
	}
}

func (p *progress) clear() {
	if p.width > 0 {
		fmt.Fprintf(p.terminal, "\r%*s\r", p.width, "")
		p.width = 0
	}
}
