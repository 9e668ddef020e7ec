package trace

import (
	"bytes"
	"math"
	"slices"

	"github.com/coolclock/coolclock/engine"
)

// An ARC line has the first block, the number of blocks, a field to ignore, and the request's number.
const arcFields = 4

// arcRows are the first rows, from the first that starts with a number.
func arcRows(text *text) []row {
	rows := headRows(text, splitter{runsOf: blanks})
	first := slices.IndexFunc(rows, func(r row) bool { return isNumber([]byte(r.cell(0))) })
	if first < 0 || 2*first > len(rows) {
		return nil
	}
	return rows[first:]
}

// isARC wants more than four numbers, which many traces have. In the published ones the third is 0,
// and either the fourth counts the lines, or it is 0 too and every line is for one block.
func isARC(text *text) bool {
	rows := arcRows(text)
	if len(rows) > 2 && len(rows[len(rows)-1].fields) < arcFields {
		rows = rows[:len(rows)-1] // The file is cut short, as reading it will say.
	}
	isOneBlock := true
	for _, r := range rows {
		if len(r.fields) != arcFields || !isNumber([]byte(r.fields[0])) || !isNumber([]byte(r.fields[1])) || r.fields[2] != "0" {
			return false
		}
		isOneBlock = isOneBlock && r.fields[1] == "1" && r.fields[3] == "0"
	}
	return len(rows) > 1 && (isOneBlock || countsUp(rows, 3))
}

func (r *Reader) arc(t *text) decoder {
	if rows := arcRows(t); rows != nil {
		t.startAt(rows[0].line, -1)
	}
	return func(record *Record) (pages uint64, err error) {
		line, err := t.nextLine(record)
		if err != nil {
			return 0, err
		}
		var numbers [arcFields]uint64
		count, allNumbers := 0, true
		for field := range bytes.FieldsSeq(line) {
			n, ok := decimal(field)
			numbers[count%arcFields] = n
			allNumbers = allNumbers && ok
			count++
		}
		first, blocks := numbers[0], numbers[1]
		switch {
		case !allNumbers || count != arcFields:
			return 0, t.errorf("an ARC trace has four whole numbers on each line; is the file cut short? For another table give --as csv")
		case blocks > mostSplit || first > math.MaxUint64-mostSplit:
			err = errTooLarge
		case blocks == 0:
			t.skipped.add(noLength)
		case r.options.Split > 0:
			record.Page, pages, err = r.options.span(first, blocks, r.options.Split)
		default:
			record.Page, pages = engine.Page(first), blocks
		}
		if err != nil {
			return 0, t.errorf("%w", err)
		}
		return pages, nil
	}
}
