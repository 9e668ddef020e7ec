package trace

import (
	"regexp"
	"slices"
)

// row is one of a file's first lines.
type row struct {
	line   int // from 0
	fields []string
}

// headRows cuts the lines of the head that may be titles, a header or data.
func headRows(text *text, s splitter) (rows []row) {
	probe := &table{text: text, splitter: s}
	for n := 0; n < len(text.head); n++ {
		first, line := n, trim(text.head[n])
		_, isFooter := footerCount(line)
		if isFooter || string(line) == "*" || probe.isRule(line) || probe.holdsComment(line) || probe.isChatter(line) {
			continue
		}
		for !probe.split(line) && n+1 < len(text.head) { // A quoted field goes on.
			n++
			line = slices.Concat(line, []byte("\n"), text.head[n])
		}
		rows = append(rows, row{first, probe.texts()})
	}
	return rows
}

func (r row) width() int { return len(r.fields) }

// reach is the number of its fields, without the empty ones at its end.
func (r row) reach() int {
	n := len(r.fields)
	for n > 0 && r.fields[n-1] == "" {
		n--
	}
	return n
}

func (r row) cell(i int) string {
	if i >= len(r.fields) {
		return ""
	}
	return r.fields[i]
}

var (
	// value matches what no column is named: a number, a date, a time, an address or a hash.
	value     = regexp.MustCompile(`^([-+]?\.?\d[\d.,:/'TZ +eE-]*|(0[xX]|\d)[[:xdigit:]]*|[[:xdigit:]]{6,})$`)
	plainWord = regexp.MustCompile(`^\pL+$`)
)

func (r row) hasValueAt(i int) bool { return value.MatchString(r.cell(i)) }
func (r row) hasWordAt(i int) bool  { return !r.hasValueAt(i) && !isNull([]byte(r.cell(i))) }
func (r row) startsWithValue() bool { return r.hasValueAt(0) }
func (r row) isPlainWord() bool     { return plainWord.MatchString(r.cell(0)) }
func (r row) hasKeyName() bool      { return slices.ContainsFunc(r.fields, isKeyName) }

// recursIn reports whether one of its fields comes again in its column, as a value does and a name does not.
func (r row) recursIn(below []row) bool {
	for i, field := range r.fields {
		if field != "" && slices.ContainsFunc(below, func(other row) bool { return other.cell(i) == field }) {
			return true
		}
	}
	return false
}

// commonest gives the measure that most rows have, and how many have it. A later row wins a tie, as titles come first.
func commonest(rows []row, measure func(row) int) (usual, count int) {
	counts := map[int]int{}
	for _, r := range rows {
		m := measure(r)
		counts[m]++
		if counts[m] >= count {
			usual, count = m, counts[m]
		}
	}
	return usual, count
}

func mostly[T any](all []T, is func(T) bool) bool {
	others := slices.DeleteFunc(slices.Clone(all), is)
	return 2*len(others) < len(all)
}
