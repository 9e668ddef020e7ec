package runner

import (
	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/engine/workload"
	"github.com/coolclock/coolclock/internal/spec/intervention"
)

// cast is a run's clients, and the interventions that add to them.
type cast struct {
	setup   *Setup
	clients []*workload.Client
	applied int              // how many of the setup's interventions
	user    *workload.Script // the backend that touches and pins, once there is one
}

// stage is what an intervention acts on.
type stage interface {
	Step() int64
	Halt()
	add(*workload.Client) error
	rouse()
	stall(bool)
}

func newCast(s *Setup) (*cast, error) {
	clients, err := s.clients()
	return &cast{setup: s, clients: clients}, err
}

// nextStep is where the run must stop for the next intervention.
func (c *cast) nextStep() int64 {
	if list := c.setup.Interventions; c.applied < len(list) {
		return list[c.applied].Step
	}
	return workload.Forever
}

// applyDue is called only when the run is about to go past its present step. So
// the state at a step does not depend on the interventions stamped with it.
func (c *cast) applyDue(s stage) error {
	for ; c.nextStep() <= s.Step(); c.applied++ {
		s.Halt()
		if err := c.apply(c.setup.Interventions[c.applied], s); err != nil {
			return err
		}
	}
	return nil
}

func (c *cast) apply(i intervention.Intervention, s stage) error {
	plan := c.setup.Plan
	switch i.Kind {
	case intervention.Stall, intervention.Resume:
		s.stall(i.Kind == intervention.Stall)
	case intervention.Scan, intervention.Vacuum:
		plan.ScanFraction = 1
		return c.addExtra(s, plan, workload.Kind(i.Kind), true)
	case intervention.AddBackends:
		for range i.Count {
			if err := c.addExtra(s, plan, plan.Groups[0].Phases[0].Workload, false); err != nil {
				return err
			}
		}
	default:
		return c.byHand(i, s)
	}
	return nil
}

func (c *cast) addExtra(s stage, plan workload.Plan, kind workload.Kind, once bool) error {
	client, err := plan.Extra(kind, len(c.clients), once)
	if err != nil {
		return err
	}
	c.clients = append(c.clients, client)
	return s.add(client)
}

func (c *cast) byHand(i intervention.Intervention, s stage) error {
	access := workload.Access{Request: engine.Request{Page: i.Page}}
	if i.Page.Relation() == workload.AccountsIndex {
		access.Kind = engine.Index
	}
	switch i.Kind {
	case intervention.Pin:
		access.Does = workload.Keep
	case intervention.Unpin:
		access.Does = workload.Release
	default:
	}
	if c.user != nil {
		c.user.Add(access)
		s.rouse()
		return nil
	}
	c.user = new(workload.Script)
	c.user.Add(access)
	c.clients = append(c.clients, &workload.Client{Source: c.user, Group: "you"})
	return s.add(c.clients[len(c.clients)-1])
}
