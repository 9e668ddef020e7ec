package trace

import (
	"bytes"
	"unicode/utf8"
)

// delimiters are those of CSV, spreadsheets and psql.
var delimiters = [][]byte{[]byte(","), []byte(";"), []byte("\t"), []byte("|"), []byte("│"), []byte("║")}

// splitter cuts lines into trimmed fields. Unlike encoding/csv it allocates nothing, which
// millions of rows in a browser call for, and it leaves the counting of lines to its caller.
type splitter struct {
	delimiter []byte
	widths    []int // if set, the fields are so many characters each
	fields    [][]byte
	unquoted  []byte
}

// split reports false if the line ends inside quotes.
func (s *splitter) split(line []byte) (closed bool) {
	s.fields, s.unquoted, closed = s.fields[:0], s.unquoted[:0], true
	for _, width := range s.widths {
		end := 0
		for ; width > 0 && end < len(line); width-- {
			_, size := utf8.DecodeRune(line[end:])
			end += size
		}
		s.fields, line = append(s.fields, trim(line[:end])), line[end:]
	}
	for more := s.widths == nil; more; {
		var field []byte
		whole := line
		field, line, more = bytes.Cut(line, s.delimiter)
		if field = trim(field); len(field) > 0 && field[0] == '"' {
			if field, line, closed = s.unquote(whole); closed {
				line, more = bytes.CutPrefix(line, s.delimiter)
			} else {
				more = false
			}
		}
		s.fields = append(s.fields, field)
	}
	return closed
}

// unquote reads a field that opens with a quote, up to the delimiter after the closing one.
func (s *splitter) unquote(line []byte) (field, rest []byte, closed bool) {
	from := len(s.unquoted)
	_, rest, _ = bytes.Cut(line, []byte(`"`))
	for {
		var part []byte
		part, rest, closed = bytes.Cut(rest, []byte(`"`))
		if s.unquoted = append(s.unquoted, part...); len(rest) == 0 || rest[0] != '"' {
			break
		}
		s.unquoted, rest = append(s.unquoted, '"'), rest[1:]
	}
	tail, _, _ := bytes.Cut(rest, s.delimiter) // as in "My table"_fsm
	s.unquoted = append(s.unquoted, tail...)
	return trim(s.unquoted[from:]), rest[len(tail):], closed
}

// isDecoration is true of blank rows, comments, and psql's rules.
func isDecoration(line, delimiter []byte) bool {
	if line = trim(line); len(line) > 0 && line[0] >= '0' && line[0] <= '9' {
		return false
	}
	rest := bytes.Trim(line, " \t\"-+=`─═┼╪┌┬┐├┤└┴┘"+string(delimiter))
	// A spreadsheet's #N/A starts a row of data, not a comment.
	return len(rest) == 0 || bytes.HasPrefix(rest, []byte("# ")) || rest[0] == '#' && (delimiter == nil || !bytes.Contains(line, delimiter)) && !bytes.Equal(rest, []byte("#N/A"))
}
