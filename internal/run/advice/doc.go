// Package advice estimates what a running PostgreSQL would do with a pool of
// another size, from polls of pg_buffercache and the server's own counters.
//
// It works in four stages, each with its file.
//
//  1. evidence.go compares each poll with the one before. Falling counts locate
//     the hand (hand.go). A new page under the hand is a load, and a count that has
//     risen is hits. This is kept for a fixed sample of the pages.
//  2. rates.go estimates how often each page is hit while its count is at 5,
//     where hits leave no mark.
//  3. trace.go makes a trace of both, and replay.go plays it through the engine
//     at each size.
//  4. estimate.go scales the misses to the server's counters and gives each a
//     range. doubt.go refuses when the evidence is too thin.
//
// docs/advice.md gives the errors that have been measured.
package advice
