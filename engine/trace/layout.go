package trace

import (
	"bytes"
	"slices"
)

// This file finds the layout of a table whose columns are not known in advance: what parts its
// fields, and which of its first lines are titles, the header and data. It goes by the look of
// those lines, so the reader says what it found, and --separators and --header overrule it.

// chooseSplitter takes the delimiter that parts most lines most evenly, or failing one, runs of spaces.
func chooseSplitter(text *text) (best splitter) {
	hasSeveral := func(r row) bool { return r.width() > 1 }
	bestScore := 0
	for _, s := range delimited() {
		rows := headRows(text, s)
		_, count := commonest(rows, row.width)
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
	if bestScore == 0 && mostly(rows, hasSeveral) && (hasSeveral(rows[0]) || !rows[0].hasKeyName()) {
		return spaced
	}
	return best
}

// layOut starts a table at its first row of data, and returns the rows of the head from there.
func layOut(text *text, s splitter, o *Options) (*table, []row) {
	t := &table{text: text, splitter: s}
	rows := withoutTitles(headRows(text, s), s)
	if len(rows) == 0 {
		return t, nil
	}
	above := rowsOfNames(rows, o)
	names, start := rows[:above], rows[0].line
	width, _ := commonest(rows[above:], row.width)
	if above > 0 {
		start = rows[above-1].line + 1
	} else if o.Header == nil && width > 1 {
		names = t.namesInComments(start, width, o)
	}
	t.header = make([]string, width)
	if len(names) > 0 {
		header := chooseHeader(names, o)
		t.header, t.headerLine = header.fields, header.line+1
	}
	text.startAt(start, t.headerLine-1)
	return t, rows[above:]
}

// withoutTitles drops the first rows while they are not of the table's shape, and do not start with a number.
func withoutTitles(rows []row, s splitter) []row {
	width, _ := commonest(rows, row.width)
	reach, _ := commonest(rows, row.reach)
	isTitle := func(r row) bool {
		return r.width() < reach || r.reach() == 1 && reach > 1 || s.runsOf != "" && r.reach() > width && !isKnownName(r.cell(0))
	}
	if s.isOneField() { // Words above a list are a title only if no key has a space.
		isTitle = func(r row) bool { return hasBlank([]byte(r.cell(0))) && !r.hasKeyName() }
	}
	first := slices.IndexFunc(rows, func(r row) bool { return !isTitle(r) || isNumber([]byte(r.cell(0))) })
	if first < 0 || s.isOneField() && slices.ContainsFunc(rows[first:], isTitle) && !mostly(rows, row.startsWithValue) {
		return rows
	}
	return rows[first:]
}

// rowsOfNames counts the first rows that are no data, on the evidence of a flag, of the values below them, or of a known name.
func rowsOfNames(rows []row, o *Options) int {
	switch {
	case o.Header != nil && *o.Header:
		return 1
	case o.Header != nil:
		return 0
	}
	top, chosen := rows[0], slices.IndexFunc(rows, o.namesColumnOf)
	if top.width() > 1 || top.hasKeyName() && mostly(rows, row.startsWithValue) { // Files that were joined have the header again.
		rows = slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.line > top.line && slices.Equal(r.fields, top.fields) })
	}
	if above := max(wordsAboveValues(rows), chosen+1); above > 0 {
		return above
	}
	isKnown := slices.ContainsFunc(top.fields, isKnownName)
	if top.width() == 1 { // Under --as keys, a list of plain words has no header, even if it starts with "page".
		isKnown = top.hasKeyName() && (o.Format != Keys || !mostly(rows[1:], row.isPlainWord))
	}
	if isKnown && !slices.ContainsFunc(top.fields, value.MatchString) && !top.recursIn(rows[1:]) {
		return 1
	}
	return 0
}

// wordsAboveValues counts the few first rows that have words in a column that has only values below them.
func wordsAboveValues(rows []row) int {
	const most = 5
	for above := 0; above <= most && 2*above <= len(rows)+1 && above < len(rows); above++ {
		if above > 0 && rows[above-1].recursIn(rows[above:]) {
			break
		}
		for i := range rows[above].fields {
			isWord := func(r row) bool { return r.hasWordAt(i) }
			startsValues := slices.IndexFunc(rows, func(r row) bool { return r.hasValueAt(i) }) == above
			if startsValues && (above == 0 || isWord(rows[above-1])) && !slices.ContainsFunc(rows[above:], isWord) {
				return above
			}
		}
	}
	return 0
}

// namesInComments gives the comments above the data that have a name for every column, the nearest first.
func (t *table) namesInComments(start, width int, o *Options) (found []row) {
	for n, line := range slices.Backward(t.head[:start]) {
		names, isComment := bytes.CutPrefix(trim(line), []byte("# "))
		t.split(names)
		if r := (row{n, t.texts()}); isComment && r.width() == width && (r.hasKeyName() || o.namesColumnOf(r)) {
			found = append(found, r)
		}
	}
	return found
}

// chooseHeader takes the row with a name that a flag gives, or else one that names a key, or else the last.
func chooseHeader(names []row, o *Options) row {
	for _, isHeader := range []func(row) bool{o.namesColumnOf, row.hasKeyName} {
		if i := slices.IndexFunc(names, isHeader); i >= 0 {
			return names[i]
		}
	}
	return names[len(names)-1]
}
