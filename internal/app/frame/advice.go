package frame

// Advice is what a watched server would do with another pool, ready to be drawn.
type Advice struct {
	Verdict  string // or why there is no estimate yet
	Sizes    []AdvisedSize
	Policies []Figure // their estimated hit ratios at the present size
	Basis    string   // the time that it rests on
}

// AdvisedSize is one size of pool. Its ratios are from 0 to 1.
type AdvisedSize struct {
	Label, Reads        string
	HitRatio, Low, High float64
	Measured            bool
}
