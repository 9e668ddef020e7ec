package engine

import "runtime"

// Op names a step that touches shared memory or storage.
type Op uint8

// Steps on a partition lock of the lookup table. Step.Index is the partition.
const (
	OpLockShared Op = iota
	OpUnlockShared
	OpLockExclusive
	OpUnlockExclusive
)

// Steps on a buffer's descriptor. Step.Index is the buffer.
const (
	OpPin Op = iota + 16
	OpUnpin
	OpInspect // a load: may this buffer be a victim?
	OpCool    // a CAS that lowers the usage field
	OpClaim   // a CAS that pins a victim
	OpVisit   // the bgwriter or the checkpointer looks at the buffer
	OpUntag   // a CAS that takes the page out of a victim
	OpTag     // the buffer gets its new page, and its read is marked as begun
	OpLockHeader
	OpUnlockHeader
	OpLockContent
	OpUnlockContent
	OpStartIO
	OpEndIO
	OpOverflow // a CAS that moves a page from probation to the main clock untried
	OpAge      // a CAS that ends a page's time in the window of a probation FIFO
)

// Steps on the cache line that holds the hand, its spinlock, the allocation
// count and the head of the freelist. Step.Index is the part, from 0, or see [HandLines].
const (
	OpCountAllocation Op = iota + 48
	OpAdvanceHand
	OpFoldHand
	OpLockHand
	OpUnlockHand
	OpReadHand // the bgwriter takes a count that needs no lock
)

// OpInsertWAL advances the insert position of the write-ahead log.
const OpInsertWAL Op = 64

// Steps that wait for storage. For a read or a write, Step.Index is the buffer.
const (
	OpRead Op = iota + 80
	OpWrite
	OpFlushWAL
)

// Steps on the lookup table's entries. Step.Index is below [EntryLists].
const (
	OpTakeEntry   Op = iota + 96 // from one of dynahash's free lists
	OpReturnEntry                // to one
	OpUnlink                     // from a chain of the flat table, with the buffer's header locked
)

// Steps on the lines of probation and its ghosts. Step.Index is below [ProbationLines]. For a step on a
// FIFO, its remainder by [MaxQueues] is the FIFO.
const (
	OpAdvanceOldest Op = iota + 112 // a CAS on a FIFO's head, if it is long enough
	OpTakeOldest
	OpAdvanceNewest // a fetch-add on its tail
	OpPutNewest
	OpAdapt     // a store to its target
	OpReadQueue // by the bgwriter
	OpRecall    // a look in the ghost table
	OpRemember
)

// Target is the sort of thing that an [Op] touches.
type Target uint8

// The targets. All but TargetStorage are cache lines.
const (
	TargetPartition Target = iota
	TargetDescriptor
	TargetHand
	TargetWAL
	TargetStorage
	TargetEntries
	TargetProbation
)

// Target says what the step touches.
func (op Op) Target() Target {
	return targets[op>>4&7]
}

// targets has one entry for each 16 values of an Op.
var targets = [8]Target{
	TargetPartition, TargetDescriptor, TargetDescriptor, TargetHand, TargetWAL, TargetStorage, TargetEntries, TargetProbation,
}

// Step is one step of an actor.
type Step struct {
	Op    Op
	Index int32
}

// Driver connects an actor to whoever runs it. The zero Driver runs at full
// speed and waits by yielding the processor.
type Driver struct {
	// Hook, if set, is called before each step. Other actors may run while it
	// does. The retry of a failed CAS is not announced again, because the
	// loser of a CAS keeps the cache line.
	Hook func(Step)

	// Wait is called when another actor holds what the step needs: a lock, a
	// read in progress (OpStartIO) or a pin (OpClaim). The holder will announce
	// the matching unlock, OpEndIO or OpUnpin. Wait may return early; the engine
	// then looks again and calls it with the next attempt, which counts from 0.
	Wait func(blocked Step, attempt int)

	// PinPatience, if not 0, is how many times [Backend.DropRelation] waits for one
	// pin before it gives up with [ErrPinned]. Unlike a lock, a pin may be kept for ever.
	PinPatience int

	// Stats, if set, is where the actor counts. Actors that never run in
	// parallel may share one. Otherwise each gets its own.
	Stats *Stats

	// Node is a backend's NUMA node, which matters only to a partitioned pool.
	Node int
}

// actor is what backends, the bgwriter and the checkpointer have in common.
type actor struct {
	pool   *Pool
	driver Driver
	stats  *Stats

	handLocks int // how many times over it holds a hand's spinlock
}

func (p *Pool) newActor(d Driver) actor {
	if d.Stats == nil {
		padded := new(struct {
			_     [cacheLine]byte
			stats Stats
			_     [cacheLine]byte
		})
		d.Stats = &padded.stats
	}
	if p.onActor != nil {
		p.onActor(&d)
	}
	return actor{pool: p, driver: d, stats: d.Stats}
}

func (a *actor) step(op Op, index int32) {
	if a.driver.Hook != nil {
		a.driver.Hook(Step{op, index})
	}
}

func (a *actor) wait(op Op, index int32, attempt int) {
	if a.driver.Wait == nil {
		runtime.Gosched()
		return
	}
	a.driver.Wait(Step{op, index}, attempt)
}

// Stats are the actor's counters. Only the goroutine that runs the actor
// may use them while it runs.
func (a *actor) Stats() *Stats { return a.stats }
