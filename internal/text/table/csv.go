package table

import (
	"encoding/csv"
	"io"
	"strings"

	"github.com/coolclock/coolclock/internal/text/usertext"
)

// WriteCSV writes rows of text that may come from users.
func WriteCSV(w io.Writer, records [][]string) error {
	out := csv.NewWriter(w)
	for _, record := range records {
		safe := make([]string, len(record))
		for i, cell := range record {
			safe[i] = SafeCell(cell)
		}
		if err := out.Write(safe); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// SafeCell keeps a spreadsheet from running users' text as a formula.
func SafeCell(text string) string {
	text = usertext.Printable(text)
	if text != "" && strings.ContainsRune("=+-@", rune(text[0])) {
		return "'" + text
	}
	return text
}
