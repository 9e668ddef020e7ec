package frame

import (
	"bytes"

	"github.com/coolclock/coolclock/internal/text/table"
)

// CSVFile makes records into something to save.
func CSVFile(name string, records [][]string) (File, error) {
	var data bytes.Buffer
	err := table.WriteCSV(&data, records)
	return File{Name: name, MediaType: "text/csv", Data: data.Bytes()}, err
}
