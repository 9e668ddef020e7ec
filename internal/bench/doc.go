// Package bench holds the benchmarks that compare parts of the project with
// each other and with other caches. Each prints its ratio from one run.
package bench
