package link

import (
	"slices"
	"strings"

	"github.com/coolclock/coolclock/internal/spec/showing"
)

// These work on the part after # as this program writes it, without the cost of parsing it.

// Place is the part of a link that names the run or the lesson's page.
// Two links with one place differ only in the moment, and in how it is shown.
func Place(fragment string) string {
	return keep(fragment, func(key string) bool { return !slices.Contains(momentKeys, key) && !isViewKey(key) })
}

// WithoutStep is a link less its step.
func WithoutStep(fragment string) string {
	return keep(fragment, func(key string) bool { return key != "step" })
}

// ViewOf is a link's choices of view, each after an &.
func ViewOf(fragment string) string {
	return strings.TrimSuffix("&"+keep(fragment, isViewKey), "&")
}

// TabOf is the tab that a link names, or else the pool.
func TabOf(fragment string) showing.Tab {
	_, name, named := strings.Cut(keep(fragment, func(key string) bool { return key == "view" }), "=")
	if !named {
		return showing.PoolTab
	}
	return showing.Tab(name)
}

// Embeds reports whether a link is for an app inside another page.
func Embeds(fragment string) bool { return slices.Contains(strings.Split(fragment, "&"), "embed=1") }

// Playing is a link that plays on from its step.
func Playing(fragment string) string { return fragment + "&play=1" }

// Whole is a URL that spells out the choices which following it would otherwise leave as they are.
func Whole(url string) string {
	page, fragment, _ := strings.Cut(url, "#")
	for _, usual := range []pair{{"theme", "dark"}, {"present", "0"}} {
		if keep(fragment, func(key string) bool { return key == usual.key }) == "" {
			fragment += "&" + usual.key + "=" + usual.value
		}
	}
	return page + "#" + fragment
}

func isViewKey(key string) bool { return slices.Contains(showing.ViewKeys, key) }

func keep(fragment string, wanted func(key string) bool) string {
	parts := slices.DeleteFunc(strings.Split(fragment, "&"), func(part string) bool {
		key, _, _ := strings.Cut(part, "=")
		return !wanted(key)
	})
	return strings.Join(parts, "&")
}
