package policy

import (
	"fmt"
	"net/url"
	"reflect"
	"regexp"
	"strings"

	"github.com/coolclock/coolclock/engine"
	"github.com/coolclock/coolclock/internal/spec/tomlfile"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

// A policy on one line has the keys of a file, and no character that a list of
// policies, a shell or a link would take for its own:
//
//	third-touch~base:in-place~states:COOL/WARM/HOT~hit:COOL.WARM/WARM.HOT~tick:WARM.COOL/HOT.WARM
//
// In a value, a space is written as an underscore, and other punctuation as in a URL.
const (
	betweenKeys  = "~"
	afterKey     = ":"
	betweenItems = "/"
	withinMove   = "."

	// maxLineBytes is more than the line of any policy, which has at most 16 states of 32 characters.
	maxLineBytes = 16 << 10
)

var lineStart = regexp.MustCompile(`^[a-z0-9][a-z0-9-]*~[a-z_.]+:`)

func isLine(text string) bool { return lineStart.MatchString(text) }

func readLine(text string) (*engine.Policy, error) {
	name, rest, _ := strings.Cut(text, betweenKeys)
	place := "policy " + usertext.Quote(name)
	if len(text) > maxLineBytes {
		return nil, badinput.Errorf("%s is longer than the limit of %d kB", place, maxLineBytes>>10)
	}
	root := &tomlfile.Value{File: place, IsMap: true}
	for field := range strings.SplitSeq(rest, betweenKeys) {
		keyName, value, found := strings.Cut(field, afterKey)
		if !found {
			return nil, root.Errorf("%s has no value; was it cut short?", usertext.Quote(field))
		}
		v := &tomlfile.Value{File: place, Key: keyName}
		if err := fill(v, value); err != nil {
			return nil, err
		}
		root.Items = append(root.Items, v)
	}
	if err := root.CheckVersion("policy", fileVersion); err != nil {
		return nil, err
	}
	d := document{root: root, values: map[string]*tomlfile.Value{}}
	if err := d.add("", root); err != nil {
		return nil, err
	}
	return d.decode(name)
}

// fill reads a value in the shape that its key has.
func fill(v *tomlfile.Value, text string) (err error) {
	if k := keyNamed(v.Key); k != nil {
		v.IsList, v.IsMap = k.shape == list, k.shape == table
	}
	if !v.IsList && !v.IsMap {
		v.Text, err = unescape(text)
		return v.Blame(err)
	}
	if text == "" {
		return nil
	}
	for word := range strings.SplitSeq(text, betweenItems) {
		item := &tomlfile.Value{File: v.File, Key: v.Key}
		if v.IsMap {
			from, to, found := strings.Cut(word, withinMove)
			if !found {
				return v.Errorf("in %s, %s is not a move such as COOL.HOT; was it cut short?", v.Key, usertext.Quote(word))
			}
			if item.Key, err = unescape(from); err != nil {
				return v.Blame(err)
			}
			word = to
		}
		if item.Text, err = unescape(word); err != nil {
			return v.Blame(err)
		}
		v.Items = append(v.Items, item)
	}
	return nil
}

func unescape(text string) (string, error) {
	plain, err := url.PathUnescape(strings.ReplaceAll(text, "_", " "))
	if err != nil {
		return "", fmt.Errorf("%s has a broken %% escape; was it cut short?", usertext.Quote(text))
	}
	return plain, nil
}

// afterQueryEscape adapts url.QueryEscape, which leaves ~ and _ alone and writes a space as +.
var afterQueryEscape = strings.NewReplacer("~", "%7E", "_", "%5F", "+", "_", "%2B", "+")

func escape(text string) string { return afterQueryEscape.Replace(url.QueryEscape(text)) }

func asLine(v *tomlfile.Value) string {
	if !v.IsList && !v.IsMap {
		return escape(v.Text)
	}
	items := make([]string, len(v.Items))
	for i, item := range v.Items {
		items[i] = escape(item.Text)
		if v.IsMap {
			items[i] = escape(item.Key) + withinMove + items[i]
		}
	}
	return strings.Join(items, betweenItems)
}

// lineOf writes a policy as the nearest built-in one, and the keys that it cannot do without.
func lineOf(p *engine.Policy) string {
	s := p.Spec()
	base := &tomlfile.Value{Text: nearestBuiltin(&s)}
	d := document{root: new(tomlfile.Value), values: map[string]*tomlfile.Value{"base": base}}
	for _, k := range keys {
		if p.HasProbation() || !isOfProbation(k) {
			d.values[k.name] = k.write(&s)
		}
	}
	line := s.Name + betweenKeys + "base" + afterKey + base.Text
	for _, k := range keys {
		v := d.values[k.name]
		if v == nil {
			continue
		}
		delete(d.values, k.name)
		if without, err := d.decode(s.Name); err != nil || !same(without, p) {
			d.values[k.name] = v
			line += betweenKeys + k.name + afterKey + asLine(v)
		}
	}
	return line
}

// nearestBuiltin is the first of the built-in policies that differ from s in the fewest keys.
func nearestBuiltin(s *engine.Spec) (name string) {
	fewest := len(keys) + 1
	for _, builtin := range engine.Policies() {
		other, differences := builtin.Spec(), 0
		for _, k := range keys {
			if asLine(k.write(s)) != asLine(k.write(&other)) {
				differences++
			}
		}
		if differences < fewest {
			name, fewest = builtin.Name(), differences
		}
	}
	return name
}

// same reports whether two policies have the same rules and the same words.
func same(a, b *engine.Policy) bool { return reflect.DeepEqual(a.Spec(), b.Spec()) }
