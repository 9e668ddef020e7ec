package trace

import (
	"math"

	"github.com/coolclock/coolclock/engine"
)

// Relations gives the engine's numbers to the relation forks that files name.
// The zero value is ready to use.
type Relations struct {
	numbers map[fileFork]engine.Relation
	forks   []fileFork
	kinds   []engine.Kind
}

type fileFork struct {
	relfilenode uint32
	fork        uint32
}

const lastFork = 3 // main, fsm, vm, init

// read numbers the relation of a table's present row.
func (r *Relations) read(t *table, relfilenode, fork *column) engine.Relation {
	key := fileFork{uint32(t.number(relfilenode, math.MaxUint32)), uint32(t.number(fork, lastFork))}
	number, known := r.numbers[key]
	if !known {
		if r.numbers == nil {
			r.numbers = map[fileFork]engine.Relation{}
		}
		number = engine.Relation(len(r.forks))
		r.numbers[key], r.forks, r.kinds = number, append(r.forks, key), append(r.kinds, engine.Other)
	}
	return number
}

func (r *Relations) learn(rel engine.Relation, kind engine.Kind) { r.kinds[rel] = kind }

// Kind is what a trace has so far said that a relation holds. Snapshots do not say.
func (r *Relations) Kind(rel engine.Relation) engine.Kind { return r.kinds[rel] }
