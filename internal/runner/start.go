package runner

import (
	"fmt"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/trace"
)

// Residents gives a snapshot's pages as a policy can start from them, and a note if it had to change any.
// A page that a busy server showed twice keeps its first buffer.
func Residents(s *trace.Snapshot, p *engine.Policy) (residents []engine.Resident, note string) {
	pages, twice := s.Pages(), map[engine.Page]bool{}
	for i := 1; i < len(pages); i++ {
		if pages[i] == pages[i-1] {
			twice[pages[i]] = false
		}
	}
	residents = make([]engine.Resident, 0, len(s.Residents))
	for _, r := range s.Residents {
		if placed, repeats := twice[r.Page]; placed {
			continue
		} else if repeats {
			twice[r.Page] = true
		}
		if p.HotCool() && r.Usage > engine.Hot && r.Usage != engine.HotRef {
			r.Usage = engine.HotRef
			note = fmt.Sprintf("the snapshot has usage counts; under %s, 0 starts as COOL, 1 as HOT and 2 to 5 as HOT+ref", p.Name())
		}
		residents = append(residents, r)
	}
	return residents, note
}
