package trace

import (
	"bytes"
	"regexp"
	"slices"
)

// This file finds the layout of a table whose columns are not known in advance: what parts
// its fields, and which of its first lines are titles, the header and data.

// row is one of a file's first lines.
type row struct {
	line   int // from 0
	fields []string
}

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

// value matches what no column is named: a number, a date, a time, an address or a hash.
var value = regexp.MustCompile(`^([-+]?\.?\d[\d.,:/'TZ +eE-]*|(0[xX]|\d)[[:xdigit:]]*|[[:xdigit:]]{6,})$`)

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

func fieldCount(r row) int { return len(r.fields) }

func mostly[T any](all []T, is func(T) bool) bool {
	count := 0
	for _, one := range all {
		if is(one) {
			count++
		}
	}
	return 2*count > len(all)
}

// chooseSplitter takes the delimiter that parts most lines most evenly, or failing one, runs of spaces.
func chooseSplitter(text *text) splitter {
	hasSeveral := func(r row) bool { return len(r.fields) > 1 }
	var best splitter
	bestScore := 0
	for _, s := range delimited() {
		rows := headRows(text, s)
		_, count := commonest(rows, fieldCount)
		score := 2 * count
		if mostly(rows, func(r row) bool { return r.reach() > 1 }) {
			score++ // It wins a tie with one that only ends each line.
		}
		if mostly(rows, hasSeveral) && score > bestScore {
			best, bestScore = s, score
		}
	}
	spaced := splitter{runsOf: blanks}
	rows := headRows(text, spaced)
	// Under the name of a single column, spaces are part of each key.
	hasOneName := len(rows) > 0 && len(rows[0].fields) == 1 && isKeyName(rows[0].fields[0])
	if bestScore == 0 && mostly(rows, hasSeveral) && !hasOneName {
		return spaced
	}
	return best
}

// layOut starts a table at its first row of data, and returns the rows of the head from there.
func layOut(text *text, s splitter, o *Options) (*table, []row) {
	t := &table{text: text, splitter: s}
	rows := withoutTitles(headRows(text, s), s)
	header, above := row{line: -1}, 0
	switch {
	case len(rows) == 0:
	case o.Header == nil:
		header, above = findNames(rows, o)
	case *o.Header:
		header, above = rows[0], 1
	}
	start := header.line + 1
	if above > 0 {
		start = rows[above-1].line + 1
	} else if len(rows) > 0 {
		start = rows[0].line
	}
	rows = rows[above:]
	width, _ := commonest(rows, fieldCount)
	if above == 0 && o.Header == nil {
		header = t.commentedHeader(start, width, o)
	}
	t.header, t.headerLine = header.fields, header.line+1
	if !t.headed() {
		t.header = make([]string, width)
	}
	text.startAt(start, header.line)
	return t, rows
}

// withoutTitles drops the first rows while they are not of the table's shape, and do not start with a number.
func withoutTitles(rows []row, s splitter) []row {
	oneField := s.isOneField()
	width, _ := commonest(rows, fieldCount)
	reach, _ := commonest(rows, row.reach)
	isTitle := func(r row) bool {
		return len(r.fields) < reach || r.reach() == 1 && reach > 1 || s.runsOf != "" && r.reach() > width && !isKnownName(r.fields[0])
	}
	if oneField { // Words above a list are a title only if no key has a space.
		isTitle = func(r row) bool { return hasBlank([]byte(r.fields[0])) && !isKeyName(r.fields[0]) }
	}
	first := slices.IndexFunc(rows, func(r row) bool { return !isTitle(r) || isNumber([]byte(r.cell(0))) })
	if first < 0 || oneField && slices.ContainsFunc(rows[first:], isTitle) && !mostly(rows, startsWithValue) {
		return rows
	}
	return rows[first:]
}

func startsWithValue(r row) bool { return value.MatchString(r.cell(0)) }

func hasKeyName(r row) bool { return slices.ContainsFunc(r.fields, isKeyName) }

// findNames returns the header, if there is evidence of one, and how many rows are above the data.
func findNames(rows []row, o *Options) (header row, above int) {
	above = wordsAboveValues(rows)
	if chosen := slices.IndexFunc(rows, o.namesColumnOf); chosen >= 0 {
		return rows[chosen], max(above, chosen+1)
	}
	if above > 0 {
		if named := slices.IndexFunc(rows[:above], hasKeyName); named >= 0 {
			return rows[named], above
		}
		return rows[above-1], above
	}
	// With no column of values, only a known name tells a header.
	isKnown := slices.ContainsFunc(rows[0].fields, isKnownName)
	if len(rows[0].fields) == 1 {
		// Under --as keys, a list of plain words has no header, even if it starts with "page".
		isKnown = hasKeyName(rows[0]) && (o.Format != Keys || !mostly(rows[1:], isPlainWord))
	}
	if isKnown && !slices.ContainsFunc(rows[0].fields, value.MatchString) && !recurs(rows[0], withoutCopies(rows)[1:]) {
		return rows[0], 1
	}
	return row{line: -1}, 0
}

var plainWord = regexp.MustCompile(`^\pL+$`)

func isPlainWord(r row) bool { return plainWord.MatchString(r.fields[0]) }

// withoutCopies drops later copies of what may be a header, which files that were joined have.
func withoutCopies(rows []row) []row {
	mayBeHeader := len(rows[0].fields) > 1 || hasKeyName(rows[0]) && mostly(rows, startsWithValue)
	if !mayBeHeader {
		return rows
	}
	isCopy := func(r row) bool { return r.line != rows[0].line && slices.Equal(r.fields, rows[0].fields) }
	return slices.DeleteFunc(slices.Clone(rows), isCopy)
}

// wordsAboveValues counts the first rows that have words in a column that has only values below them.
func wordsAboveValues(rows []row) int {
	const most = 5
	rows = withoutCopies(rows)
	above := most + 1
	for i := range rows[len(rows)-1].fields {
		isWord := func(r row) bool { return !isNull([]byte(r.cell(i))) && !value.MatchString(r.cell(i)) }
		first := slices.IndexFunc(rows, func(r row) bool { return value.MatchString(r.cell(i)) })
		if first == 0 && !slices.ContainsFunc(rows, isWord) {
			return 0
		}
		if first > 0 && isWord(rows[first-1]) && !slices.ContainsFunc(rows[first:], isWord) {
			above = min(above, first)
		}
	}
	if above > most || 2*above > len(rows)+1 {
		return 0
	}
	for n, r := range rows[:above] {
		if recurs(r, rows[n+1:]) {
			return 0
		}
	}
	return above
}

// recurs reports whether a field of a row comes again in its column, as a value does and a name does not.
func recurs(r row, below []row) bool {
	for i, field := range r.fields {
		if field != "" && slices.ContainsFunc(below, func(other row) bool { return other.cell(i) == field }) {
			return true
		}
	}
	return false
}

// commentedHeader finds a comment above the data that has a name for every column.
func (t *table) commentedHeader(start, width int, o *Options) row {
	for n, line := range slices.Backward(t.head[:start]) {
		names, isComment := bytes.CutPrefix(trim(line), []byte("# "))
		t.split(names)
		header := row{n, t.texts()}
		if isComment && width > 1 && len(header.fields) == width && (hasKeyName(header) || o.namesColumnOf(header)) {
			return header
		}
	}
	return row{line: -1}
}
