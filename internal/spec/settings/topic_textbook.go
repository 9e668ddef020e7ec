package settings

import "github.com/coolclock/coolclock/engine/textbook"

// textbookValues holds the settings of the conventions of the textbook policies.
type textbookValues struct {
	Conventions textbook.Conventions
}

var textbookSettings = []Setting{
	define("clock.load_bit", "false", Everywhere, boolean(), func(v *Values) *bool { return &v.Conventions.ClockLoadsBitSet },
		"Under clock, load a page with its reference bit set, as many books do.").
		needing(aTextbookPolicy("clock")),
	define("opt.ties", "fifo", Everywhere, choice(textbook.Ties()), func(v *Values) *textbook.Tie { return &v.Conventions.OptTie },
		"Which page opt evicts among those never needed again: the first loaded, the least recently used, or the one in the "+
			"lowest frame.").
		needing(aTextbookPolicy("opt")),
	define("unpin_is_use", "false", Everywhere, boolean(), func(v *Values) *bool { return &v.Conventions.UnpinIsUse },
		"Under lru, mru and clock, count an unpin as a use of the page.").
		needing(aTextbookPolicy("lru", "mru", "clock"), unpins),
}

var unpins = that("no pin is kept and dropped later", func(r *Run) bool {
	return r.Unpins || !r.Mode.Generated() && (r.Content == nil || r.Content.Unpins)
})
