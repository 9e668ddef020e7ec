package runner

import (
	"cmp"
	"runtime"
	"slices"

	"github.com/coolclock/coolclock/engine/sim"
	"github.com/coolclock/coolclock/internal/host/numa"
	"github.com/coolclock/coolclock/internal/run/report"
	"github.com/coolclock/coolclock/internal/spec/settings"
	"github.com/coolclock/coolclock/internal/text/badinput"
)

// resolveHost fits a live run's settings to the hardware. Node n of a run is the
// nth of those that have a CPU to use.
func (s *Setup) resolveHost() error {
	v, homes := &s.Settings, s.host.Homes()
	if len(homes) > 1 {
		v.Nodes.Default(min(len(homes), sim.MaxNodes))
	}
	var withCPUs, withMemory []int
	for _, n := range s.host.Nodes {
		if len(n.CPUs) > 0 {
			withCPUs = append(withCPUs, n.ID)
		}
		if n.HasMemory {
			withMemory = append(withMemory, n.ID)
		}
	}
	switch node := v.LiveNode.Default(homes[0].ID); {
	case v.LivePin == settings.PinToNode && !slices.Contains(withCPUs, node):
		return badinput.Errorf("live.node=%d has no CPU that this process may use; choose from %s", node, numa.FormatList(withCPUs))
	case v.LiveMemory == settings.MemoryOnNode && !slices.Contains(withMemory, node):
		return badinput.Errorf("live.node=%d has no memory that this process may use; choose from %s", node, numa.FormatList(withMemory))
	}
	return nil
}

// homes are the host's nodes that the run uses.
func (s *Setup) homes() []numa.Node {
	homes := s.host.Homes()
	return homes[:min(len(homes), s.Settings.Nodes.Value)]
}

// memoryRequest asks for memory on the run's nodes. Only what has a part for each buffer can be partitioned.
func (s *Setup) memoryRequest(byBuffer bool) numa.Request {
	v := &s.Settings
	request := numa.Request{Layout: numa.Layout(v.LiveMemory), HugePages: v.LiveHugePages}
	if v.LiveMemory == settings.MemoryPartitioned && !byBuffer {
		request.Layout = numa.Interleaved
	}
	for _, nodes := range [][]numa.Node{s.homes(), s.host.Nodes} {
		for _, n := range nodes {
			if n.HasMemory {
				request.Nodes = append(request.Nodes, n.ID)
			}
		}
		if len(request.Nodes) > 0 {
			break
		}
	}
	if v.LiveMemory == settings.MemoryOnNode {
		request.Nodes = []int{v.LiveNode.Value}
	}
	return request
}

// Hardware describes a machine for a result.
func Hardware(t *numa.Topology) *report.Hardware {
	system := runtime.GOOS + "/" + runtime.GOARCH
	if t.Kernel != "" {
		system += " " + t.Kernel
	}
	return &report.Hardware{
		CPU: cmp.Or(t.Model, "unnamed processor"), System: system, Sockets: t.Sockets(), Nodes: len(t.Nodes), Cores: t.Cores(),
		CPUs: len(t.CPUs()), Online: t.Online, Quota: t.Quota, Distances: t.Distances(),
	}
}
