package sim

import (
	"math"
	"time"
)

const never = time.Duration(math.MaxInt64)

// queue is a binary heap of the runnable actors, earliest first. It is written
// out because container/heap's interface calls would double the cost of a switch.
type queue []turn

type turn struct {
	at time.Duration
	id actorID

	isCold bool // the actor has been away for so long that its memory has probably left the host's cache
}

func (q queue) earliest() time.Duration {
	if len(q) == 0 {
		return never
	}
	return q[0].at
}

func (q *queue) push(t turn) {
	*q = append(*q, t)
	q.raise(len(*q)-1, t)
}

// raise puts t at position i or above.
func (q queue) raise(i int, t turn) {
	for ; i > 0 && t.at < q[(i-1)/2].at; i = (i - 1) / 2 {
		q[i] = q[(i-1)/2]
	}
	q[i] = t
}

// swap removes the earliest turn and adds t.
func (q queue) swap(t turn) actorID {
	first, i := q[0].id, 0
	for child := 1; child < len(q); child = 2*i + 1 {
		if child+1 < len(q) {
			child += int(uint64(q[child+1].at-q[child].at) >> 63) // the earlier, with no branch to mispredict
		}
		if t.at < q[child].at {
			break
		}
		q[i], i = q[child], child
	}
	q[i] = t
	return first
}

func (q *queue) pop() actorID {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	if len(*q) == 0 {
		return last.id
	}
	return q.swap(last)
}

// hasten moves a queued actor's turn forward.
func (q queue) hasten(id actorID, at time.Duration) {
	for i, t := range q {
		if t.id == id && at < t.at {
			q.raise(i, turn{at: at, id: id})
		}
	}
}
