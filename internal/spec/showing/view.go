package showing

import (
	"slices"

	"github.com/coolclock/coolclock/internal/text/badinput"
)

// View is the choices of presentation that a link can carry. The zero value is
// the default.
type View struct {
	Grid      bool
	Light     bool
	Presenter bool
	Embed     bool
}

// ViewKeys are their keys in a link.
var ViewKeys = []string{"layout", "theme", "present", "embed"}

// switches gives, in the order of ViewKeys, each choice and its words for off and on.
func (v *View) switches() ([]*bool, [][]string) {
	return []*bool{&v.Grid, &v.Light, &v.Presenter, &v.Embed}, [][]string{{"ring", "grid"}, {"dark", "light"}, {"0", "1"}, {"0", "1"}}
}

// Set reads one of ViewKeys.
func (v *View) Set(key, value string) error {
	choices, words := v.switches()
	i := slices.Index(ViewKeys, key)
	*choices[i] = value == words[i][1]
	return badinput.OneOf("value of "+key, value, words[i])
}

// String writes the keys that are not at their defaults, each after an &.
func (v View) String() (text string) {
	choices, words := v.switches()
	for i, on := range choices {
		if *on {
			text += "&" + ViewKeys[i] + "=" + words[i][1]
		}
	}
	return text
}
