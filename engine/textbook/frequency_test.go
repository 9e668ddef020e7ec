package textbook_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/coolclock/coolclock/engine"
)

// lirsByThePaper keeps the stack S and the list Q as the paper draws them, and returns the victims.
func lirsByThePaper(frames int, pages []engine.Page) (victims []engine.Page) {
	var stack, queue []engine.Page // each from its oldest page
	isLIR, lirPages := map[engine.Page]bool{}, 0
	without := func(list []engine.Page, page engine.Page) []engine.Page {
		return slices.DeleteFunc(list, func(p engine.Page) bool { return p == page })
	}
	isGhost := func(page engine.Page) bool { return !isLIR[page] && !slices.Contains(queue, page) }
	for _, page := range pages {
		wasInStack := slices.Contains(stack, page)
		if isGhost(page) && lirPages+len(queue) == frames {
			victims, queue = append(victims, queue[0]), queue[1:]
		}
		stack, queue = append(without(stack, page), page), without(queue, page)
		switch {
		case isLIR[page]:
		case lirPages < frames-1:
			isLIR[page] = true
			lirPages++
		case wasInStack:
			isLIR[page], isLIR[stack[0]] = true, false
			queue = append(queue, stack[0])
		default:
			queue = append(queue, page)
		}
		for !isLIR[stack[0]] {
			stack = stack[1:]
		}
	}
	return victims
}

// There are too few pages for the limit on ghosts to matter.
func TestLIRSEvictsAsAnExplicitStackDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		frames := rapid.IntRange(2, 9).Draw(t, "frames")
		page := rapid.Map(rapid.IntRange(1, 2*frames), func(n int) engine.Page { return engine.Page(n) })
		pages := rapid.SliceOfN(page, 50, 300).Draw(t, "pages")
		if _, got := play(t, "lirs", frames, pages, futureOf(pages)); !slices.Equal(got, lirsByThePaper(frames, pages)) {
			t.Fatalf("evicted %v, want %v", got, lirsByThePaper(frames, pages))
		}
	})
}

func TestWTinyLFUVictimsWorkedByHand(t *testing.T) {
	// With three frames, the window has one page and so may protected.
	for text, want := range map[string]string{
		"12345":    "34",  // A tie keeps the main cache's page.
		"12334":    "1",   // 3 was requested twice, and 1 once.
		"123134":   "2",   // 1 is protected.
		"123435":   "341", // 3 and 4 lose their ties, and 3 comes back with its count.
		"12312334": "1",   // 2 pushed 1 back to probation, and 3 is more frequent.
	} {
		var pages []engine.Page
		for _, page := range text {
			pages = append(pages, engine.Page(page))
		}
		_, victims := play(t, "wtinylfu", 3, pages, futureOf(pages))
		got := ""
		for _, page := range victims {
			got += string(rune(page))
		}
		if got != want {
			t.Errorf("%s evicted %s, want %s", text, got, want)
		}
	}
}

// Without the halving, pages that were once popular would keep newcomers out for ever.
func TestWTinyLFUForgetsOldFavourites(t *testing.T) {
	const frames, laps = 20, 60
	var pages []engine.Page
	for i := range 2 * laps * frames {
		pages = append(pages, engine.Page(i%frames+i/(laps*frames)*frames))
	}
	if misses, _ := play(t, "wtinylfu", frames, pages, futureOf(pages)); misses > laps/2*frames {
		t.Errorf("%d misses in %d laps of a second set of pages", misses, laps)
	}
}
