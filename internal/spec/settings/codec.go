package settings

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

const autoText = "auto"

// codec reads and writes the values of one form.
type codec[T any] struct {
	Form
	parse   func(string) (T, bool)
	format  func(T) string
	explain func(string) error // optional: why parse refused
}

func (c codec[T]) read(name, text string) (T, error) {
	text = strings.TrimSpace(text)
	if c.Type == Integer && pointAndThreeZeros.MatchString(text) {
		var none T
		return none, badinput.Errorf("%s is %s, which could be %s or %s; write one of those",
			name, text, strings.TrimSuffix(text, ".000"), strings.ReplaceAll(text, ".", ""))
	}
	if c.Type != Name {
		text = withoutGrouping(text, c.Type)
	}
	value, ok := c.parse(text)
	switch {
	case ok:
		return value, nil
	case c.explain != nil:
		return value, c.explain(text)
	case c.Type == Name && c.Choices != nil:
		return value, badinput.Unknown(name, text, c.Choices)
	case c.Type != Name && strings.Contains(text, ","):
		return value, badinput.Errorf("%s cannot be %s; use %s, with a point before any decimals and without commas",
			name, usertext.Quote(text), c.Range)
	}
	return value, badinput.Errorf("%s cannot be %s; use %s", name, usertext.Quote(text), c.Range)
}

// ParseInteger reads a whole number as a setting would, for a key of a file or a link.
func ParseInteger(name, text string, least, most int64) (int64, error) {
	return integer("", least, most).read(name, text)
}

// ParseNumber reads a number in the same way.
func ParseNumber(name, text string, least, most float64) (float64, error) {
	return number(least, most).read(name, text)
}

// ParseDuration reads a time with its unit in the same way.
func ParseDuration(name, text string, least, most time.Duration) (time.Duration, error) {
	return duration(least, most, 0).read(name, text)
}

var quantityPattern = regexp.MustCompile(`^([-+]?[0-9_]*\.?[0-9_]+(?:[eE][-+]?[0-9]+)?)\s*(\pL*)$`)

// quantity reads a number and multiplies it by its unit. The key "" is for no unit.
func quantity(text string, units map[string]float64) (float64, bool) {
	parts := quantityPattern.FindStringSubmatch(text)
	if parts == nil {
		return 0, false
	}
	value, err := strconv.ParseFloat(strings.ReplaceAll(parts[1], "_", ""), 64)
	unit, known := units[strings.ToLower(parts[2])]
	return value * unit, err == nil && known
}

var (
	noUnit      = map[string]float64{"": 1}
	bufferUnits = map[string]float64{
		"kb": 1. / 8, "mb": 1 << 7, "gb": 1 << 17, "tb": 1 << 27,
		"kib": 1. / 8, "mib": 1 << 7, "gib": 1 << 17, "tib": 1 << 27,
	}
)

func integer[T int | int64](unit string, least, most T) codec[T] {
	return codec[T]{
		Form: Form{Type: Integer, Range: strings.TrimSpace(fmt.Sprintf("a whole number from %d to %d %s", least, most, unit))},
		parse: func(text string) (T, bool) {
			value, ok := quantity(text, noUnit)
			return T(value), ok && value == math.Trunc(value) && value >= float64(least) && value <= float64(most)
		},
		format: func(value T) string { return strconv.FormatInt(int64(value), 10) },
	}
}

// buffers also takes a size, rounded to whole buffers as PostgreSQL rounds it.
func buffers(least, most int) codec[int] {
	c := integer("buffers", least, most)
	count := c.parse
	c.Range = fmt.Sprintf("%d to %d buffers, or a size in kB, MB, GB or TB", least, most)
	c.parse = func(text string) (int, bool) {
		if value, ok := quantity(text, bufferUnits); ok {
			text = strconv.FormatFloat(math.Round(value), 'f', 0, 64)
		}
		return count(text)
	}
	return c
}

func seed() codec[uint64] {
	return codec[uint64]{
		Form: Form{Type: Integer, Range: "a whole number from 0 to 2^64 − 1"},
		parse: func(text string) (uint64, bool) {
			value, err := strconv.ParseUint(strings.ReplaceAll(text, "_", ""), 10, 64)
			return value, err == nil
		},
		format: func(value uint64) string { return strconv.FormatUint(value, 10) },
	}
}

func number(least, most float64) codec[float64] {
	return codec[float64]{
		Form: Form{Type: Number, Range: fmt.Sprintf("a number from %g to %g", least, most)},
		parse: func(text string) (float64, bool) {
			value, ok := quantity(text, noUnit)
			return value, ok && value >= least && value <= most
		},
		format: func(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) },
	}
}

func boolean() codec[bool] {
	return codec[bool]{
		Form: Form{Type: Boolean, Range: "true or false", Choices: []string{"true", "false"}},
		parse: func(text string) (bool, bool) {
			text = strings.ToLower(text)
			yes := slices.Contains([]string{"true", "on", "yes", "t", "1"}, text)
			return yes, yes || slices.Contains([]string{"false", "off", "no", "f", "0"}, text)
		},
		format: strconv.FormatBool,
	}
}

// duration takes a bare number in the given unit, as postgresql.conf does.
// Without such a unit only 0 may be bare.
func duration(least, most, bare time.Duration) codec[time.Duration] {
	units := map[string]float64{"ns": 1, "us": 1e3, "µs": 1e3, "μs": 1e3, "ms": 1e6, "s": 1e9, "min": 60e9, "h": 3600e9}
	words := fmt.Sprintf("a time from %s to %s, with a unit (ns, us, ms, s, min or h)", FormatDuration(least), FormatDuration(most))
	if bare != 0 {
		units[""] = float64(bare)
		words += "; a bare number is in " + strings.TrimPrefix(FormatDuration(bare), "1")
	}
	return codec[time.Duration]{
		Form: Form{Type: Duration, Range: words},
		parse: func(text string) (time.Duration, bool) {
			value, ok := quantity(text, units)
			value = math.Round(value)
			return time.Duration(value), (ok || text == "0") && value >= float64(least) && value <= float64(most)
		},
		format: FormatDuration,
	}
}

// FormatDuration writes a time exactly, in one unit, in ASCII.
func FormatDuration(d time.Duration) string {
	unit, name := time.Nanosecond, "ns"
	switch {
	case d == 0 || d >= time.Second:
		unit, name = time.Second, "s"
	case d >= time.Millisecond:
		unit, name = time.Millisecond, "ms"
	case d >= time.Microsecond:
		unit, name = time.Microsecond, "us"
	}
	return strconv.FormatFloat(float64(d)/float64(unit), 'f', -1, 64) + name
}

func orZero(c codec[time.Duration]) codec[time.Duration] {
	parse := c.parse
	c.Range = "0, or " + c.Range
	c.parse = func(text string) (time.Duration, bool) {
		if text == "0" || text == "0s" {
			return 0, true
		}
		return parse(text)
	}
	return c
}

func name(words string) codec[string] {
	return codec[string]{
		Form:   Form{Type: Name, Range: words},
		parse:  func(text string) (string, bool) { return text, text != "" },
		format: func(value string) string { return value },
	}
}

// parsed is for a type with a syntax of its own, whose parser explains what it refuses.
func parsed[T fmt.Stringer](words string, parse func(string) (T, error)) codec[T] {
	return codec[T]{
		Form: Form{Type: Name, Range: words},
		parse: func(text string) (T, bool) {
			value, err := parse(text)
			return value, err == nil
		},
		explain: func(text string) error {
			_, err := parse(text)
			return err
		},
		format: T.String,
	}
}

func choice[T ~string](choices []T) codec[T] {
	names := make([]string, len(choices))
	for i, c := range choices {
		names[i] = string(c)
	}
	return codec[T]{
		Form:   Form{Type: Name, Range: "one of " + strings.Join(names, ", "), Choices: names},
		parse:  func(text string) (T, bool) { return T(text), slices.Contains(names, text) },
		format: func(value T) string { return string(value) },
	}
}

func auto[T any](c codec[T]) codec[Auto[T]] {
	c.Range = "auto, or " + c.Range
	if c.Choices != nil {
		c.Choices = append([]string{autoText}, c.Choices...)
	}
	return codec[Auto[T]]{
		Form: c.Form,
		parse: func(text string) (Auto[T], bool) {
			if strings.EqualFold(text, autoText) {
				return Auto[T]{}, true
			}
			value, ok := c.parse(text)
			return Auto[T]{value, true}, ok
		},
		format: func(a Auto[T]) string {
			if !a.Fixed {
				return autoText
			}
			return c.format(a.Value)
		},
	}
}
