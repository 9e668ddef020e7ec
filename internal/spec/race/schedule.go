package race

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/coolclock/coolclock/engine/sim"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

// Schedule is the turns at which a run departs from the plain order. In that, a
// process goes on until it blocks or ends, and then the first that can run follows.
type Schedule []Turn

// Turn gives the nth choice, from 0, to a process. It is skipped if that cannot run.
type Turn struct {
	N       int
	Process sim.Process
}

const mostTurns = 1000

// ParseSchedule reads what String writes.
func ParseSchedule(text string) (s Schedule, err error) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ' ' }) {
		first, second, _ := strings.Cut(word, ":")
		n, err := strconv.Atoi(first)
		process := strings.Index("w0123", second) - 1
		isLater := err == nil && n >= 0 && (len(s) == 0 || n > s[len(s)-1].N)
		isProcess := len(second) == 1 && process >= int(sim.BgWriter)
		if !isLater || !isProcess || len(s) == mostTurns {
			return nil, badinput.Errorf("in the schedule, %s is not a later turn with a backend or w for the bgwriter; "+
				"write up to %d as in 4:1,9:w", usertext.Quote(word), mostTurns)
		}
		s = append(s, Turn{n, sim.Process(process)})
	}
	return s, nil
}

func (s Schedule) String() string {
	words := make([]string, len(s))
	for i, t := range s {
		words[i] = fmt.Sprintf("%d:%c", t.N, "w0123"[t.Process+1])
	}
	return strings.Join(words, ",")
}

// Choose picks the process that takes the nth turn, as an index into those that can run.
func (s Schedule) Choose(n int, runnable []sim.Process, _ bool) int {
	if i := slices.IndexFunc(s, func(t Turn) bool { return t.N == n }); i >= 0 {
		return max(slices.Index(runnable, s[i].Process), 0)
	}
	return 0
}
