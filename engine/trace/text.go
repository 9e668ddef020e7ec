package trace

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

const (
	maxLineBytes = 1 << 20
	headLines    = 200 // that are not blank, from which the form of a text is told
)

// text reads lines, of which it has read the first few ahead.
type text struct {
	name    string
	scanner *bufio.Scanner
	head    [][]byte
	line    int    // the number of the present one
	present []byte // valid until the next scan
	torn    bool   // the file has been read to its end, and its last line has none
}

func openText(name string, plain io.Reader) (*text, error) {
	t := &text{name: name, scanner: bufio.NewScanner(usertext.Decode(plain))}
	t.scanner.Buffer(make([]byte, headBytes), maxLineBytes)
	t.scanner.Split(t.cutLine)
	for size, filled := 0, 0; filled < headLines && size < maxLineBytes && t.read(); size += len(t.present) + 1 {
		if t.head = append(t.head, bytes.Clone(t.present)); len(bytes.TrimSpace(t.present)) > 0 {
			filled++
		}
	}
	if t.scanner.Err() != nil {
		t.line = len(t.head)
		return nil, t.end()
	}
	return t, nil
}

// cutLine ends a line at LF, CRLF or CR.
func (t *text) cutLine(data []byte, atEOF bool) (advance int, line []byte, err error) {
	for end, c := range data {
		switch {
		case c > '\r':
		case c == '\r' && end+1 < len(data) && data[end+1] == '\n':
			return end + 2, data[:end], nil
		case c == '\n' || c == '\r' && (end+1 < len(data) || atEOF):
			return end + 1, data[:end], nil
		}
	}
	if atEOF && len(data) > 0 {
		t.torn = true
		return len(data), data, nil
	}
	return 0, nil, nil
}

func (t *text) read() bool {
	// When reading fails, the scanner first hands over the torn last line.
	ok := t.scanner.Scan() && t.scanner.Err() == nil
	t.present = t.scanner.Bytes()
	return ok
}

func (t *text) scan() bool {
	if t.line < len(t.head) {
		t.present = t.head[t.line]
	} else if !t.read() {
		return false
	}
	t.line++
	return true
}

// atTornEnd reports whether the present line is the last, and has no line end.
func (t *text) atTornEnd() bool { return t.torn && t.line >= len(t.head) }

// end is why scan gave no line: io.EOF, or a fault.
func (t *text) end() error {
	err := t.scanner.Err()
	if err == nil {
		return io.EOF
	}
	if t.line++; errors.Is(err, bufio.ErrTooLong) {
		return t.errorf("the line is longer than the limit of %d MB; is this a text file?", maxLineBytes>>20)
	}
	return t.errorf("%w", err)
}

func (t *text) errorf(format string, args ...any) error {
	return badinput.Errorf("%s:%d: %w", t.name, t.line, fmt.Errorf(format, args...))
}

func (t *text) headHas(word string) bool {
	return slices.ContainsFunc(t.head, func(line []byte) bool { return bytes.Contains(line, []byte(word)) })
}

// isBinary reports whether the first lines have control characters that no text has.
func (t *text) isBinary() bool {
	return slices.ContainsFunc(t.head, func(line []byte) bool {
		return slices.ContainsFunc(line, func(c byte) bool { return c < ' ' && c != '\t' && c != '\f' && c != 0x1a })
	})
}

// decimal reads a whole number. Data frames write a column that has NULLs as 12.0.
func decimal(field []byte) (n uint64, ok bool) {
	field = bytes.TrimSuffix(field, []byte(".0"))
	for _, c := range field {
		digit := uint64(c - '0')
		if digit > 9 || n >= math.MaxUint64/10 && n > (math.MaxUint64-digit)/10 {
			return 0, false
		}
		n = n*10 + digit
	}
	return n, len(field) > 0
}

func isNumber(field []byte) bool {
	_, ok := decimal(field)
	return ok
}

// trim also drops no-break spaces, and the mark with which DOS ended a file.
func trim(field []byte) []byte {
	if n := len(field); n > 0 && field[0] > ' ' && field[0] < 0x80 && field[n-1] > ' ' && field[n-1] < 0x80 {
		return field
	}
	return bytes.TrimSpace(bytes.TrimSuffix(bytes.TrimPrefix(field, []byte("\ufeff")), []byte("\x1a")))
}
