package report

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/coolclock/coolclock/internal/spec/settings"
	"github.com/coolclock/coolclock/internal/text/table"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

// Format is a way to print results.
type Format string

// The formats.
const (
	Table Format = "table"
	JSON  Format = "json"
	CSV   Format = "csv"
)

// Formats lists them.
var Formats = []Format{Table, JSON, CSV}

// Print writes results, all of one scenario or trace.
func Print(w io.Writer, format Format, results []Result) error {
	switch format {
	case JSON:
		return PrintJSON(w, results)
	case CSV:
		return PrintRows(w, results)
	default:
		return printTable(w, results)
	}
}

// PrintJSON writes a value as indented JSON.
func PrintJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// PrintRecords writes rows of text that may come from users. A new value in the
// first column starts a new part of the table.
func PrintRecords(w io.Writer, format Format, records [][]string) error {
	switch format {
	case JSON:
		return PrintJSON(w, records)
	case CSV:
		return table.WriteCSV(w, records)
	default:
		aligned := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
		for i, record := range records {
			if i > 0 && record[0] != records[i-1][0] {
				fmt.Fprintln(aligned)
			}
			fmt.Fprintln(aligned, strings.Join(record, "\t"))
		}
		return aligned.Flush()
	}
}

// PrintRows writes CSV with a column for each field of the JSON, with nested names joined by dots.
func PrintRows[T any](w io.Writer, results []T) error {
	var header []string
	rows := make([]map[string]string, len(results))
	for i, r := range results {
		text, err := json.Marshal(r)
		if err != nil {
			return err
		}
		rows[i] = map[string]string{}
		decoder := json.NewDecoder(strings.NewReader(string(text)))
		decoder.UseNumber()
		flatten(decoder, "", func(name, value string) {
			if rows[i][name] = value; !slices.Contains(header, name) {
				header = append(header, name)
			}
		})
	}
	records := [][]string{header}
	for _, row := range rows {
		record := make([]string, len(header))
		for i, name := range header {
			record[i] = row[name]
		}
		records = append(records, record)
	}
	return csv.NewWriter(w).WriteAll(records)
}

// flatten walks one value of JSON that is known to be valid and to hold no array.
func flatten(d *json.Decoder, name string, emit func(name, value string)) {
	switch token, _ := d.Token(); token := token.(type) {
	case json.Delim:
		for d.More() {
			key, _ := d.Token()
			flatten(d, strings.TrimPrefix(fmt.Sprint(name, ".", key), "."), emit)
		}
		_, _ = d.Token()
	case string:
		emit(name, table.SafeCell(token))
	default:
		emit(name, fmt.Sprint(token))
	}
}

// printTable has a column for each run, so that a few of them fit an email.
func printTable(w io.Writer, results []Result) error {
	var out strings.Builder
	aligned := tabwriter.NewWriter(&out, 0, 0, 3, ' ', tabwriter.AlignRight)
	const labelWidth = 26
	for _, row := range tableRows(results) {
		cells, shown := fmt.Sprintf("%-*s\t", labelWidth, row.label), false
		for i := range results {
			value := row.value(&results[i])
			shown = shown || value != ""
			if value == "" {
				value = "-"
			}
			cells += value + "\t"
		}
		if shown {
			fmt.Fprintln(aligned, cells)
		}
	}
	if err := aligned.Flush(); err != nil {
		return err
	}
	body := strings.ReplaceAll("\n"+out.String(), "\n   ", "\n") // right alignment pads the labels too
	footer := Provenance(results)
	if p := results[0].Placement; p != nil {
		for _, line := range p.Lines() {
			footer += "\n" + table.Wrap(line)
		}
	}
	if footer != "" {
		body += "\n" + strings.TrimSpace(footer) + "\n"
	}
	_, err := fmt.Fprint(w, usertext.Printable(Caption(results)+"\n"+body))
	return err
}

// Caption names the input and the settings that all the runs share.
func Caption(results []Result) string {
	first := results[0]
	text, line := first.Scenario+first.Trace+":", 0
	if first.WritesOnly {
		text = first.Trace + " (writes only, so these are not the server's hit ratios):"
	}
	for _, s := range settings.All() {
		value, ok := first.Settings[s.Name]
		differs := slices.ContainsFunc(results, func(r Result) bool { return string(r.Settings[s.Name]) != string(value) })
		word := s.Name + "=" + strings.Trim(string(value), `"`)
		if !ok || differs || !captioned(&s, word) {
			continue
		}
		if len(text)-line+len(word) >= table.EmailWidth {
			text += "\n "
			line = len(text) - 1
		}
		text += " " + word
	}
	return text
}

func captioned(s *settings.Setting, word string) bool {
	switch {
	case word == "in_turns=true":
		return true
	case slices.Contains([]string{"ratio", "backends", "machine", "nodes", "batch", "seed", "warmup", "bgwriter.delay", "live.pin", "live.memory"}, s.Name):
		return true
	case s.Default == "auto" || s.Name == "buffers" || s.Name == "accesses":
		return false
	}
	return word != s.Name+"="+s.Get(new(settings.Defaults()))
}
