package sidebar

import (
	"github.com/coolclock/coolclock/render/internal/paint"
	"github.com/coolclock/coolclock/render/internal/theme"
	"github.com/coolclock/coolclock/render/internal/ui"
)

// lessonFit is the width and the font at which a page needs no scrolling.
type lessonFit struct {
	width float64
	font  paint.Font

	// found is what they were found for. Measuring takes a while, so it is done once.
	found struct {
		room              paint.Rect
		text, explanation string
	}
}

// lessonSizes are tried in order. Each lets the sidebar take up to a share of the screen's width.
var lessonSizes = []struct {
	font  paint.Font
	share float64
}{{theme.Reading, 0.36}, {paint.Font{Size: 14}, 0.42}, {paint.Font{Size: 13}, 0.5}}

// fitBeside widens the sidebar, and then makes its text smaller, until the page
// fits. On a projector nobody can scroll to a choice that is out of view.
func (l *Lesson) fitBeside(usual float64, room paint.Rect) float64 {
	const notch = 12
	page, fit := l.Frame.Lesson, &l.fit
	samePage := fit.found.room == room && fit.found.text == page.Text+page.Question
	if fit.found.room == room && !page.Ready || samePage && fit.found.explanation == page.Explanation {
		return fit.width
	}
	fit.found.room, fit.found.text, fit.found.explanation = room, page.Text+page.Question, page.Explanation
	for _, size := range lessonSizes {
		for width := usual; width <= max(usual, size.share*room.W); width += notch {
			fit.width, fit.font = width, size.font
			if l.height(width) <= room.H {
				return width
			}
		}
	}
	return fit.width
}

// fitBelow is the height of a sheet that needs no scrolling.
func (l *Lesson) fitBelow(room paint.Rect) float64 {
	l.fit = lessonFit{font: paint.Font{Size: 14}}
	return l.height(room.W)
}

// height is what the sidebar needs to show the text with the question, and later the question with its answer.
func (l *Lesson) height(width float64) float64 {
	var parts pageParts
	whole := l.Measure(width-2*theme.Padding, func(c *ui.Column) { parts = l.drawPage(c, l.fit.font) })
	if !parts.answer.Empty() {
		whole = max(parts.question.Bottom(), parts.answer.Bottom()-parts.question.Y)
	}
	return theme.Padding + whole + theme.Gap + lessonBarHeight
}
