package dataset

import (
	"fmt"

	"github.com/coolclock/coolclock/engine/trace"
)

// FilterWarning is what to say of a snapshot that may be filtered.
func FilterWarning(name string, s *trace.Snapshot) string {
	return fmt.Sprintf("%s has %d buffers, an odd size, and none is unused. If its query had a WHERE, a LIMIT or an inner JOIN, "+
		"the real pool is larger", name, s.Buffers)
}
