package sim

import (
	"github.com/coolclock/coolclock/engine"
)

// cores is one node's processors, and the backends that wait for one in order.
type cores struct {
	free        int
	first, last *actor
}

// dealCores shares the cores out among the nodes, at least one to each. It returns nil if every backend has its own.
func (m *Machine) dealCores() (nodes []cores) {
	if m.Cores == 0 {
		return nil
	}
	for node := range m.Nodes {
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
		a.nextReady = nil
		if c.first == nil {
			c.first = a
		} else {
			c.last.nextReady = a
		}
		c.last = a
		a.status.Doing, a.status.Activity = Ready, OnCore
		queuedAt := a.now
		r.fuel--
		r.handOver()
		a.pause()
		a.spent[OnCore] += a.now - queuedAt
	}
	a.sliceEnds = a.now + r.machine.Switch + r.machine.Slice
	a.spend(r.machine.Switch, Working, OnCore)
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
	a.sliceEnds = a.now + a.run.machine.Slice
	if a.cores.first != nil {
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
	a.status.Step = step
	activity := ActivityOf(step.Op)
	if r.channels == nil || a.cores == nil {
		a.spend(took, Stepping, activity)
		return
	}
	a.leaveCore()
	a.spend(took, Working, activity)
	a.takeCore()
	a.spend(0, Stepping, activity)
}
