package sim

import (
	"github.com/coolclock/coolclock/engine"
)

// cores is one node's processors, and the backends that wait for one in order.
type cores struct {
	free        int
	first, last *actor
}

func (m *Machine) dealCores() (nodes []cores) {
	for node := range min(m.Cores, 1) * m.Nodes {
		nodes = append(nodes, cores{free: max((m.Cores+m.Nodes-1-node)/m.Nodes, 1)})
	}
	return nodes
}

// takeCore returns when the actor has one.
func (a *actor) takeCore() {
	c, r := a.cores, a.run
	if c == nil {
		return
	}
	if c.free > 0 {
		c.free--
	} else {
		if a.nextReady = nil; c.first == nil {
			c.first = a
		} else {
			c.last.nextReady = a
		}
		c.last, a.status.Doing = a, Ready
		r.fuel--
		r.handOver()
		a.pause()
	}
	a.sliceEnds = a.now + r.machine.Switch + r.machine.Slice
	a.spend(r.machine.Switch, Working)
}

// leaveCore passes the actor's core to whoever has waited longest.
func (a *actor) leaveCore() {
	switch c := a.cores; {
	case c == nil:
	case c.first == nil:
		c.free++
	default:
		a.run.schedule(c.first, a.now)
		c.first = c.first.nextReady
	}
}

// preempt ends a slice, whatever locks the actor holds.
func (a *actor) preempt() {
	if a.sliceEnds = a.now + a.run.machine.Slice; a.cores.first != nil {
		a.leaveCore()
		a.takeCore()
	}
}

// awaitStorage passes the time of a read, a write or a flush. The WAL has a device of its own.
func (a *actor) awaitStorage(step engine.Step) {
	r := a.run
	took := r.ioCost(step.Op)
	if r.channels != nil && step.Op != engine.OpFlushWAL {
		ends := max(r.channels.earliest(), a.now) + took
		r.channels.swap(turn{at: ends})
		took = ends - a.now
	}
	if a.status.Step = step; r.channels == nil || a.cores == nil {
		a.spend(took, Stepping)
		return
	}
	a.leaveCore()
	a.spend(took, Working)
	a.takeCore()
	a.spend(0, Stepping)
}
