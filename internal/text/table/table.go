// Package table is the one printer of tables: as plain text that fits an email, and as CSV.
package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Layout says how rows of text are set in columns.
type Layout struct {
	// Labels is the number of columns, from the first, that are flush left. The
	// others hold figures, which are flush right and show a dash where they are empty.
	Labels int
	// Gap is the number of spaces between two columns.
	Gap int
	// Width, if not 0, is the longest line. Figures that do not fit go into further
	// tables, which repeat the labels.
	Width int
}

// Tables sets out rows that all have the same number of cells.
func (l Layout) Tables(rows [][]string) (tables []string) {
	if len(rows) == 0 {
		return nil
	}
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell), 1)
		}
	}
	for first := l.Labels; first < len(widths) || tables == nil; {
		end := l.fitting(widths, first)
		lines := make([]string, len(rows))
		for n, row := range rows {
			lines[n] = l.line(row, widths, first, end)
		}
		tables = append(tables, strings.Join(lines, "\n"))
		first = end
	}
	return tables
}

// fitting is the end of the figures, from the first, that fit beside the labels. One always does.
func (l Layout) fitting(widths []int, first int) (end int) {
	used := 0
	for _, width := range widths[:l.Labels] {
		used += width + l.Gap
	}
	for end = first; end < len(widths); end++ {
		if end > first && l.Width > 0 && used+widths[end] > l.Width {
			break
		}
		used += widths[end] + l.Gap
	}
	return end
}

// line has a row's labels, and its figures from first to end.
func (l Layout) line(row []string, widths []int, first, end int) string {
	var cells []string
	for i := range l.Labels {
		cells = append(cells, fmt.Sprintf("%-*s", widths[i], row[i]))
	}
	for i := first; i < end; i++ {
		cells = append(cells, fmt.Sprintf("%*s", widths[i], cmp.Or(row[i], "-")))
	}
	return strings.TrimRight(strings.Join(cells, strings.Repeat(" ", l.Gap)), " ")
}

// Text is the tables with a blank line between them, and no newline at the end.
func (l Layout) Text(rows [][]string) string { return strings.Join(l.Tables(rows), "\n\n") }

func forEmail(labels int) Layout { return Layout{Labels: labels, Gap: 2, Width: EmailWidth} }

// Grid sets out rows, whose first few cells are labels, to fit an email.
func Grid(rows [][]string, labels int) string { return forEmail(labels).Text(rows) }

// Columns is Grid for columns, each with its title first. Without figures there is no table.
func Columns(labels, figures [][]string) (tables []string) {
	if len(figures) == 0 {
		return nil
	}
	rows := make([][]string, len(figures[0]))
	for _, column := range slices.Concat(labels, figures) {
		for n, cell := range column {
			rows[n] = append(rows[n], cell)
		}
	}
	return forEmail(len(labels)).Tables(rows)
}

// List sets out rows with every column flush left.
func List(rows [][]string) string {
	if len(rows) == 0 {
		return ""
	}
	return Layout{Labels: len(rows[0]), Gap: 2}.Text(rows)
}
