package frame

import (
	"fmt"
	"math"
	"strconv"
)

// ChartSamples is how many points a chart spans.
const ChartSamples = 110

// ChartRecords has a header, and a row for each sample of each pane.
func (f *Frame) ChartRecords() [][]string {
	header := []string{"policy", "step"}
	for _, m := range f.Metrics {
		header = append(header, fmt.Sprintf("%s (%s)", m.Key, m.Unit))
	}
	records := [][]string{header}
	for _, pane := range f.Panes {
		for _, s := range pane.Samples {
			record := []string{pane.Policy, strconv.FormatInt(s.Step, 10)}
			for _, value := range s.Values {
				record = append(record, "")
				if !math.IsNaN(value) {
					record[len(record)-1] = strconv.FormatFloat(math.Round(value*1e4)/1e4, 'f', -1, 64)
				}
			}
			records = append(records, record)
		}
	}
	return records
}
