package player

import (
	"fmt"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/text/number"
)

func (p *pane) deedOnProbation(e *entry) string {
	step, fifo := e.Before.Step, "the probation FIFO"
	if len(p.view.Probation.Queues) > 1 {
		fifo = fmt.Sprint("probation FIFO ", step.Index%engine.MaxQueues)
	}
	switch op, page := step.Op, p.page(e.Before.Access.Page); {
	case op == engine.OpRecall && e.counts(engine.ProbationReturns):
		return "finds the ghost of " + page + ", which left probation too soon and will go straight to the main clock"
	case op == engine.OpRecall && e.counts(engine.MainReturns):
		return "finds the ghost of " + page + ", which the main clock evicted; it must do its probation again"
	case op == engine.OpRecall:
		return "finds no ghost of " + page + ", which will go on probation"
	}
	return map[engine.Op]string{
		engine.OpAdvanceOldest: "tries to move the head of " + fifo + " on by one, with a CAS; that needs it to be at its target",
		engine.OpTakeOldest:    "takes the oldest entry out of " + fifo,
		engine.OpAdvanceNewest: "takes the next slot of " + fifo + " with a fetch-add",
		engine.OpPutNewest:     "puts its buffer in that slot of " + fifo,
		engine.OpAdapt:         "moves the target of " + fifo + " towards the side that the page was evicted from",
		engine.OpReadQueue:     "reads the ends of " + fifo + ", to write the dirty pages that will leave it next",
		engine.OpRemember:      "leaves its victim's fingerprint in the ghost table",
	}[step.Op]
}

// ghostStory is what ghost adds to a story.
type ghostStory struct {
	fromProbation, compromised, returned bool
	promoted                             int
}

func (g *ghostStory) note(e *entry) {
	g.fromProbation = g.fromProbation || e.counts(engine.ProbationAllocations)
	g.compromised = g.compromised || e.counts(engine.Compromises)
	if g.returned = g.returned || e.counts(engine.ProbationReturns); e.counts(engine.Promotions) {
		g.promoted++
	}
}

// sequel follows the reason for an eviction.
func (g *ghostStory) sequel() (text string) {
	if g.promoted > 0 {
		text = fmt.Sprintf(" On the way, %s with two hits left probation for the main clock.", number.Counted(g.promoted, "page"))
	}
	if g.returned {
		text += " The new page had a ghost, so it skips probation."
	}
	return text
}
