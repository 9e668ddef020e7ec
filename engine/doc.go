// Package engine is PostgreSQL's buffer pool, rebuilt on Go's atomics so that
// its eviction can be watched, replayed and measured.
//
// A [Pool] is shared memory. Actors work on it: any number of [Backend] values,
// one [BgWriter] and one [Checkpointer]. Each actor belongs to one goroutine at
// a time, and different actors may run in parallel.
//
// The package has no clock, no random source and no goroutine. Whoever runs an
// actor supplies a [Driver], which sees each step on shared memory before it
// happens and decides how to wait. Package live runs actors at full speed, and
// package sim runs them in model time.
//
// A [Policy] decides which page leaves. It is data: [NewPolicy] makes one from a [Spec].
//
// Doc comments name the PostgreSQL function that each routine stands for. README.md
// in this folder has the vocabulary, the order of locks and the rules for touching a buffer.
package engine
