package trace

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/usertext"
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

var nameSpelling = strings.NewReplacer(" ", "", "-", "", "_", "")

// plainName is a column's name as the lists here have it. Both obj_id and objId become objid.
func plainName(field string) string {
	return nameSpelling.Replace(strings.ToLower(strings.TrimLeft(field, "#")))
}

// table reads delimited text as psql, scripts and spreadsheets write it.
type table struct {
	*text
	splitter
	header   []string
	headed   bool  // the file has the header, which otherwise was supplied
	expanded bool  // psql -x: each line is a column's name and its value
	width    int   // every row must reach the last column that is read
	rows     int   // since the header
	err      error // the first fault in the present row

	joined []byte   // a row of several lines
	values [][]byte // of an expanded row
}

// findHeader looks among the first lines for one that has the required columns. If
// there is none, it returns those that the likeliest line lacks.
func findHeader(text *text, columns ...*column) (t *table, missing []string, err error) {
	t = &table{text: text, headed: true}
	for n, line := range text.head {
		for _, t.delimiter = range delimiters {
			t.split(line)
			t.header, t.line = t.names(), n+1
			lacks, err := t.match(columns)
			if len(lacks) == 0 {
				return t, nil, err
			}
			if missing == nil || len(lacks) < len(missing) {
				missing = lacks
			}
		}
	}
	text.line = 0
	return nil, missing, nil
}

func (t *table) names() (names []string) {
	for _, field := range t.fields {
		names = append(names, string(field))
	}
	return names
}

// match finds columns in the header, and returns the required ones that it lacks.
func (t *table) match(columns []*column) (missing []string, err error) {
	t.width = 0
	for _, c := range columns {
		c.index = -1
		for i, field := range t.header {
			if !slices.ContainsFunc(c.names, func(name string) bool { return plainName(name) == plainName(field) }) {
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

func noHeader(text *text, missing []string, columns []*column) error {
	var wanted []string
	for _, c := range columns {
		if c.required {
			wanted = append(wanted, c.names[0])
		}
	}
	if missing == nil {
		return badinput.Errorf("%s: the file is empty; it needs a header with the columns %s", text.name, strings.Join(wanted, ","))
	}
	return badinput.Errorf("%s: no header has the column %s; the file needs a line naming the columns %s", text.name, missing[0], strings.Join(wanted, ","))
}

// footer is psql's count of rows, in any language.
var footer = regexp.MustCompile(`^\W?\((\d+) \pL+\)[\s",;]*$`)

// next moves to the next row of data, and returns io.EOF after the last.
func (t *table) next() error {
	if t.err = nil; t.expanded {
		return t.nextExpanded()
	}
	for t.scan() {
		if isDecoration(t.present, t.delimiter) {
			continue
		}
		if err := t.splitRow(); err != nil {
			return err
		}
		if t.headed && slices.EqualFunc(t.fields, t.header, func(field []byte, name string) bool { return string(field) == name }) {
			t.rows = 0 // files joined end to end repeat it
			continue
		}
		if first := t.fields[0]; len(first) > 0 && first[0] == '(' && footer.Match(t.present) {
			if count := string(footer.FindSubmatch(t.present)[1]); count != strconv.Itoa(t.rows) {
				return t.errorf("psql wrote %s rows, but %d are here; save its output again", usertext.Shorten(count), t.rows)
			}
			continue
		}
		t.rows++
		return t.checkWidth()
	}
	return t.end()
}

// splitRow reads on while a quote is open.
func (t *table) splitRow() error {
	if t.split(t.present) {
		return nil
	}
	from := t.line
	for t.joined = append(t.joined[:0], t.present...); len(t.joined) < maxLineBytes && t.line-from < headLines && t.scan(); {
		t.joined = append(append(t.joined, '\n'), t.present...)
		if t.split(t.joined) {
			return nil
		}
	}
	t.line = from
	return t.errorf("a quote is opened and never closed; is the file cut short?")
}

func (t *table) checkWidth() error {
	extra := t.fields[min(len(t.header), len(t.fields)):]
	switch {
	case bytes.HasPrefix(t.present, []byte("Lost ")):
		return t.errorf("the tracer lost events here, so the trace has a gap; record it again with a larger buffer, or delete the line")
	case len(t.fields) < t.width, len(t.fields) < len(t.header) && t.atTornEnd(), slices.ContainsFunc(extra, func(field []byte) bool { return len(field) > 0 }):
		return t.errorf("the row has %d fields and the header has %d; is the file cut short, or does a value hold a %q?",
			len(t.fields), len(t.header), t.delimiter)
	}
	return nil
}

// field is one of the present row. It is empty for NULL and for a missing column.
func (t *table) field(c *column) []byte {
	if !c.present() {
		return nil
	}
	field := t.fields[c.index]
	if len(field) > 0 && (field[0] < '0' || field[0] > '9') && slices.ContainsFunc(nulls, func(null []byte) bool { return bytes.EqualFold(field, null) }) {
		return nil
	}
	return field
}

var nulls = bytes.Fields([]byte(`\N null (null) [null] <null> ¤ ∅`))

func (t *table) has(c *column) bool { return len(t.field(c)) > 0 }

func (t *table) reject(c *column, wanted string) {
	if t.err == nil {
		t.err = t.errorf("%s is %s; it must be %s", c.names[0], usertext.Quote(string(t.field(c))), wanted)
	}
}

// number reads a whole number. A missing column gives 0.
func (t *table) number(c *column, most uint64) uint64 {
	n, ok := decimal(t.field(c))
	if c.present() && (!ok || n > most) {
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
	field := t.field(c)
	i := slices.IndexFunc(words, func(word string) bool { return len(word) == len(field) && bytes.EqualFold([]byte(word), field) })
	if i < 0 {
		t.reject(c, "one of "+strings.Join(words, ", "))
	}
	return max(i, 0)
}

func (t *table) boolean(c *column) bool {
	return t.choice(c, "f", "t", "false", "true", "0", "1", "no", "yes", "n", "y")%2 == 1
}
