// Package table lays out tables as plain text that fits an email, and as CSV.
package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Columns lays out columns of text, each with its title first. The labels are
// flush left and the figures flush right. Figures that would not fit an email
// go into further tables, which repeat the labels.
func Columns(labels, figures [][]string) (tables []string) {
	const gap = 2
	width := func(column []string) (widest int) {
		for _, text := range column {
			widest = max(widest, utf8.RuneCountInString(text))
		}
		return widest
	}
	start, used := make([]string, len(labels[0])), 0
	for _, column := range labels {
		for row, text := range column {
			start[row] += fmt.Sprintf("%-*s", width(column)+gap, text)
		}
		used += width(column) + gap
	}
	for len(figures) > 0 {
		lines := slices.Clone(start)
		for n, taken := 0, used; len(figures) > 0 && (n == 0 || taken+width(figures[0]) <= EmailWidth); n++ {
			w := width(figures[0])
			for row, text := range figures[0] {
				lines[row] += fmt.Sprintf("%*s%*s", w, cmp.Or(text, "-"), gap, "")
			}
			taken, figures = taken+w+gap, figures[1:]
		}
		for i := range lines {
			lines[i] = strings.TrimRight(lines[i], " ")
		}
		tables = append(tables, strings.Join(lines, "\n"))
	}
	return tables
}

// Grid is Columns for rows, whose first few cells are the labels.
func Grid(rows [][]string, labels int) string {
	columns := make([][]string, len(rows[0]))
	for _, row := range rows {
		for i, text := range row {
			columns[i] = append(columns[i], text)
		}
	}
	return strings.Join(Columns(columns[:labels], columns[labels:]), "\n\n")
}
