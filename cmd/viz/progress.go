package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"
)

const progressInterval = 200 * time.Millisecond

// progress keeps one line up to date on a terminal, and is silent in a pipe. Like
// everything that viz prints, it has no colour and no escape sequence.
type progress struct {
	terminal io.Writer
	last     time.Time
	width    int

	began time.Time // when the bar was first shown
	from  float64
}

func newProgress(w io.Writer) *progress {
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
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

// bar shows a share of the work, and once it can tell, the time left.
func (p *progress) bar(done float64, text string) {
	const cells, patience = 20, 3 * time.Second
	if p.began.IsZero() {
		p.began, p.from = time.Now(), done
	}
	if took := time.Since(p.began); took > patience && done > p.from {
		text += fmt.Sprint(", about ", time.Duration(float64(took)*(1-done)/(done-p.from)).Round(time.Second), " left")
	}
	p.show(fmt.Sprintf("[%-*s] %3.0f%% %s", cells, strings.Repeat("#", int(min(max(done, 0), 1)*cells)), 100*done, text))
}

// tell is what long work calls. It shows a bar where the share that is done is known.
func (p *progress) tell(done float64, doing string) error {
	if done < 0 {
		p.show(doing)
	} else {
		p.bar(done, doing)
	}
	return nil
}

func (p *progress) clear() {
	if p.width > 0 {
		fmt.Fprintf(p.terminal, "\r%*s\r", p.width, "")
		p.width = 0
	}
}
