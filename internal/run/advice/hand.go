package advice

// arc is the buffers that the hand passed between two polls.
type arc struct{ start, length, buffers int }

func (a arc) holds(buf int) bool { return (buf-a.start+a.buffers)%a.buffers < a.length }
func (a arc) end() int           { return (a.start + a.length) % a.buffers }

// laps is the share of the pool that the hand passed.
func (a arc) laps() float64 { return float64(a.length) / float64(a.buffers) }

// isLap reports whether the hand went all the way round, and so perhaps further.
func (a arc) isLap() bool { return a.laps() > 0.95 }

// How strongly a buffer says that the hand passed it. A buffer that was hit
// since can hide the hand's mark, so the lack of one says little.
const (
	marked    = 256
	unmarked  = -1
	stillCold = -256 // the hand would have evicted it
)

func sweepScore(before, after slot) int {
	switch {
	case !before.used || !after.used:
		return unmarked
	case before.page != after.page && before.usage == 0:
		return marked
	case before.page != after.page:
		return unmarked // A ring replaces its pages wherever the hand is.
	case after.usage < before.usage:
		return marked
	case after.usage == 0:
		return stillCold
	}
	return unmarked
}

// findSweep finds the arc with the highest score. The hand was last seen at
// lastSeen, or −1, and the arc starts there if it can.
func findSweep(before, after []slot, lastSeen int) arc {
	buffers := len(before)
	// The best arc is either the best run of buffers, or all but the worst run.
	var best, worst bestRun
	total := 0
	for buf := range before {
		score := sweepScore(before[buf], after[buf])
		total += score
		best.add(buf, score)
		worst.add(buf, -score)
	}
	swept := arc{best.start, best.length, buffers}
	if total+worst.score > best.score {
		swept = arc{(worst.start + worst.length) % buffers, buffers - worst.length, buffers}
	}

	// The first buffers that the hand passed may all have been hit since.
	missed := (swept.start - lastSeen + buffers) % buffers
	if lastSeen >= 0 && swept.length > 0 && missed < buffers/4 {
		swept = arc{lastSeen, min(swept.length+missed, buffers), buffers}
	}
	return swept
}

// bestRun finds the run of scores with the highest sum, by Kadane's method.
type bestRun struct {
	start, length, score int

	runStart, runScore int
}

func (b *bestRun) add(place, score int) {
	if b.runScore <= 0 {
		b.runStart, b.runScore = place, 0
	}
	b.runScore += score
	if b.runScore > b.score {
		b.start, b.length, b.score = b.runStart, place-b.runStart+1, b.runScore
	}
}
