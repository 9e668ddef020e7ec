package trace

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/coolclock/coolclock/internal/input"
)

// The limits on a table.
const (
	maxLineBytes   = 64 << 10
	maxTitleLines  = 50
	possibleCommas = ",;\t|"
)

// column is a column of a table, with the names that it may have.
type column struct {
	names    []string
	required bool
	index    int // −1 if the table lacks it
}

func required(names ...string) *column { return &column{names: names, required: true} }
func optional(names ...string) *column { return &column{names: names} }

func (c *column) present() bool { return c.index >= 0 }

// table reads delimited text as psql, scripts and spreadsheets write it.
// Columns are found by name, in a header that may have titles above it.
type table struct {
	name      string
	lines     *bufio.Scanner
	line      int
	delimiter string
	header    []string
	width     int // every row must reach the last column that is read
	fields    []string
	err       error // the first fault in the present row
}

func openTable(name string, r io.Reader, columns ...*column) (*table, error) {
	plain, err := decompress(r)
	if err != nil {
		return nil, input.Errorf("%s: %w", name, err)
	}
	t := &table{name: name, lines: bufio.NewScanner(input.Decode(plain))}
	t.lines.Buffer(nil, maxLineBytes)
	t.lines.Split(scanAnyLines)

	var wanted, nearest []string
	for _, c := range columns {
		if c.required {
			wanted = append(wanted, c.names[0])
		}
	}
	for t.line < maxTitleLines && t.scan() {
		for _, delimiter := range possibleCommas {
			t.delimiter = string(delimiter)
			missing, err := t.tryHeader(columns)
			if len(missing) == 0 {
				return t, err
			}
			if nearest == nil || len(missing) < len(nearest) {
				nearest = missing
			}
		}
	}
	switch {
	case t.lines.Err() != nil:
		return nil, t.readError()
	case t.line == 0:
		return nil, input.Errorf("%s: the file is empty; it needs a header with the columns %s", name, strings.Join(wanted, ","))
	}
	return nil, input.Errorf("%s: no header has the column %s; the file needs a line naming the columns %s",
		name, nearest[0], strings.Join(wanted, ","))
}

// tryHeader reads the present line as the header, and returns the columns that it lacks.
func (t *table) tryHeader(columns []*column) (missing []string, err error) {
	t.split(strings.TrimLeft(t.lines.Text(), "# "))
	t.header, t.width = slices.Clone(t.fields), 0
	for _, c := range columns {
		c.index = -1
		for i, field := range t.header {
			if !slices.Contains(c.names, strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToLower(field))) {
				continue
			}
			if c.present() {
				err = t.errorf("two columns are the %s; remove or rename one", c.names[0])
			}
			c.index, t.width = i, max(t.width, i+1)
		}
		if c.required && !c.present() {
			missing = append(missing, c.names[0])
		}
	}
	return missing, err
}

func (t *table) scan() bool {
	// When reading fails, the scanner first hands over the torn last line.
	if !t.lines.Scan() || t.lines.Err() != nil {
		return false
	}
	t.line++
	return true
}

// scanAnyLines ends a line at LF, CRLF or CR.
func scanAnyLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexAny(data, "\r\n")
	switch {
	case end >= 0 && bytes.HasPrefix(data[end:], []byte("\r\n")):
		return end + 2, data[:end], nil
	case end >= 0 && (data[end] == '\n' || end+1 < len(data) || atEOF):
		return end + 1, data[:end], nil
	case atEOF && len(data) > 0:
		return len(data), data, nil
	}
	return 0, nil, nil
}

func (t *table) split(line string) {
	t.fields, t.err = t.fields[:0], nil
	if strings.Contains(line, `"`) {
		quoted := csv.NewReader(strings.NewReader(line))
		quoted.Comma, quoted.LazyQuotes, quoted.TrimLeadingSpace = rune(t.delimiter[0]), true, t.delimiter != "\t"
		t.fields, _ = quoted.Read() // with lazy quotes, a line always splits
	} else {
		t.fields = slices.AppendSeq(t.fields, strings.SplitSeq(line, t.delimiter))
	}
	for i, field := range t.fields {
		t.fields[i] = strings.TrimSpace(field)
	}
}

// next moves to the next row of data, and returns io.EOF after the last.
func (t *table) next() error {
	for t.scan() {
		line := t.lines.Text()
		if t.isDecoration(line) {
			continue
		}
		if t.split(line); slices.Equal(t.fields, t.header) {
			continue // files joined end to end repeat it
		}
		if len(t.fields) < t.width || len(t.fields) > len(t.header) && strings.Join(t.fields[len(t.header):], "") != "" {
			return t.errorf("the row has %d fields and the header has %d; is the file cut short, or does a value hold a %q?",
				len(t.fields), len(t.header), t.delimiter)
		}
		return nil
	}
	if t.lines.Err() != nil {
		return t.readError()
	}
	return io.EOF
}

// isDecoration is true of blank rows, comments, and psql's rule and row count.
func (t *table) isDecoration(line string) bool {
	if line != "" && line[0] >= '0' && line[0] <= '9' {
		return false
	}
	rest := strings.Trim(line, " \t\"-+\x1a"+t.delimiter)
	// A spreadsheet's #N/A starts a row of data, not a comment.
	comment := strings.HasPrefix(rest, "# ") || strings.HasPrefix(rest, "#") && !strings.Contains(line, t.delimiter)
	return rest == "" || comment || rest[0] == '(' && (strings.HasSuffix(rest, " rows)") || rest == "(1 row)")
}

func (t *table) readError() error {
	t.line++
	switch err := t.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return t.errorf("the line is longer than the limit of %d kB; is this a CSV file?", maxLineBytes>>10)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return t.errorf("the compressed file is cut short; copy it again")
	default:
		return t.errorf("%w", err)
	}
}

func (t *table) errorf(format string, args ...any) error {
	return input.Errorf("%s:%d: %w", t.name, t.line, fmt.Errorf(format, args...))
}

// text is a field of the present row. It is empty for NULL and for a missing column.
func (t *table) text(c *column) string {
	if !c.present() || t.fields[c.index] == `\N` || strings.EqualFold(t.fields[c.index], "null") {
		return ""
	}
	return t.fields[c.index]
}

func (t *table) reject(c *column, wanted string) {
	if t.err == nil {
		t.err = t.errorf("%s is %s; it must be %s", c.names[0], input.Quote(t.text(c)), wanted)
	}
}

// number reads a whole number. Data frames write a column that has NULLs as 12.0.
func (t *table) number(c *column, most uint64) uint64 {
	if !c.present() {
		return 0
	}
	n, err := strconv.ParseUint(strings.TrimSuffix(t.text(c), ".0"), 10, 64)
	if err != nil || n > most {
		t.reject(c, fmt.Sprintf("a whole number from 0 to %d, in plain digits", most))
		return 0
	}
	return n
}

// choice reads one of a list of words, and returns its position. A missing column gives 0.
func (t *table) choice(c *column, words ...string) int {
	if !c.present() {
		return 0
	}
	i := slices.IndexFunc(words, func(word string) bool { return strings.EqualFold(word, t.text(c)) })
	if i < 0 {
		t.reject(c, "one of "+strings.Join(words, ", "))
	}
	return max(i, 0)
}

func (t *table) boolean(c *column) bool {
	return t.choice(c, "f", "t", "false", "true", "0", "1", "no", "yes", "n", "y")%2 == 1
}
