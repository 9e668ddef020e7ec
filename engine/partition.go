package engine

import (
	"errors"
	"math"
	"sync/atomic"
)

// MaxHands is the most parts that a partitioned pool has.
const MaxHands = 32

const (
	leastHands  = 4
	wholeWeight = 100
)

// PartitionConfig describes a pool under the policy partitioned.
type PartitionConfig struct {
	Nodes int // 0 means 1
	// LeastRequests is the mean allocations for each part in a round of the
	// bgwriter below which it does not rebalance. The patch has 100. At 0 it never does.
	LeastRequests int
}

// Hands is the number of parts in a pool: the same for each node, and at least four in all.
func (c PartitionConfig) Hands(buffers int) int {
	nodes := max(c.Nodes, 1)
	return min((leastHands+nodes-1)/nodes*nodes, buffers)
}

// balance says how the backends of each home share their allocations among the parts.
type balance struct {
	weights [MaxHands][MaxHands]atomic.Uint32 // by home, and then by part
	joined  [MaxHands]atomic.Uint32           // backends so far, by node
}

// divide cuts the pool into parts. The first few take one spare buffer each.
func (p *Pool) divide() {
	n := uint32(1)
	if p.policy.partitioned {
		n, p.balance = uint32(p.config.Partition.Hands(int(p.size))), new(balance)
	}
	for i := range n {
		first, next := i*(p.size/n)+min(i, p.size%n), (i+1)*(p.size/n)+min(i+1, p.size%n)
		if p.parts = append(p.parts, part{new(hand), int32(i), first, next - first}); p.balance != nil {
			p.balance.weights[i][i].Store(wholeWeight)
		}
	}
	p.hand = p.parts[0].hand
}

// route is where a backend's next allocations go.
type route struct {
	home, current int
	budget        uint32
}

// newRoute deals a node's backends to its parts in turn, where the patch goes by process id.
func (p *Pool) newRoute(node int) route {
	if p.balance == nil {
		return route{}
	}
	nodes := max(p.config.Partition.Nodes, 1)
	node, each := int(uint(node)%uint(nodes)), (leastHands+nodes-1)/nodes
	home := (node*each + int(p.balance.joined[node].Add(1)-1)%each) % len(p.parts)
	return route{home, home, p.balance.weights[home][home].Load()}
}

// sweepParts sweeps the part whose turn it is, and the next ones if it has only pins.
func (b *Backend) sweepParts() (Buffer, error) {
	p, r := b.pool, &b.route
	for r.budget == 0 { // a home's own weight never is
		r.current = (r.current + 1) % len(p.parts)
		r.budget = p.balance.weights[r.home][r.current].Load()
	}
	r.budget--
	b.countAllocation(&p.parts[r.home])
	p.parts[r.home].requests.Add(1)
	for i := range p.parts {
		if buf, err := b.sweep(&p.parts[(r.current+i)%len(p.parts)]); !errors.Is(err, ErrNoUnpinnedBuffers) {
			return buf, err
		}
	}
	return noBuffer, ErrNoUnpinnedBuffers
}

// rebalance sends a busy home's excess to the parts that had fewer requests (StrategySyncBalance).
func (w *BgWriter) rebalance() {
	p := w.pool
	var counts [MaxHands]int64
	requests, mean, excess := counts[:len(p.parts)], int64(0), int64(0)
	for i := range requests {
		w.step(OpReadHand, int32(i))
		requests[i] = int64(p.parts[i].requests.Swap(0))
		mean += requests[i]
	}
	mean /= int64(len(requests))
	for _, r := range requests {
		excess += max(r-mean, 0)
	}
	if least := int64(p.config.Partition.LeastRequests); least <= 0 || mean < least || 10*excess < mean {
		return
	}
	for home, r := range requests {
		for i, other := range requests {
			var weight float64
			switch {
			case i == home:
				weight = float64(wholeWeight * mean / max(r, mean))
			case r > mean && other <= mean:
				given := math.Trunc(float64(r-mean) / float64(excess) * float64(mean-other))
				weight = math.Round(wholeWeight * given / float64(r))
			}
			stored := &p.balance.weights[home][i]
			stored.Store((stored.Load() + uint32(weight)) / 2)
		}
	}
}
