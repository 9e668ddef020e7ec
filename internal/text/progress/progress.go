// Package progress is the one way in which long work says how far it has got, and is told to stop.
package progress

// Func is called now and then during long work, by one goroutine at a time. It is given
// the share that is done, from 0 to 1 or [Unknown], and a few words on what is being
// done. An error from it ends the work.
type Func func(done float64, doing string) error

// Unknown is the share done of work whose length is not known.
const Unknown = -1

// Tell calls f, unless it is nil.
func (f Func) Tell(done float64, doing string) error {
	if f == nil {
		return nil
	}
	return f(done, doing)
}

// Part is the Func for the ith of n equal parts of the work, counted from 0.
func (f Func) Part(i, n int) Func {
	return func(done float64, doing string) error {
		return f.Tell((float64(i)+max(done, 0))/float64(n), doing)
	}
}

// Pause is the Func for a caller that only wants a chance to give way or to stop.
func Pause(pause func() error) Func {
	return func(float64, string) error { return pause() }
}
