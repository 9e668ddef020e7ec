package lesson

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/coolclock/coolclock/internal/spec/settings"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

// Condition is comparisons joined by "and", such as "A.misses > 2 * B.misses".
type Condition struct {
	Place string // the file and line, for messages

	text        string
	comparisons []comparison
}

type comparison struct {
	left, right operand
	operator    string
}

// operand is a constant, or a measure times a factor.
type operand struct {
	constant value
	measure  *measure
	factor   float64
}

var (
	comparisonPattern = regexp.MustCompile(`^(.+?)\s*(==|!=|<=|>=|<|>)\s*(.+)$`)
	paneDot           = regexp.MustCompile(`^[A-Za-z]\.`)
)

// ParseCondition reads a condition on so many panes.
func ParseCondition(text string, panes int) (Condition, error) {
	c := Condition{text: text}
	for part := range strings.SplitSeq(text, " and ") {
		comparison, err := parseComparison(strings.TrimSpace(part), panes)
		if err != nil {
			return c, err
		}
		c.comparisons = append(c.comparisons, comparison)
	}
	return c, nil
}

func parseComparison(text string, panes int) (c comparison, err error) {
	sides := comparisonPattern.FindStringSubmatch(text)
	if sides == nil {
		return c, badinput.Errorf("%s is not a comparison; write one such as A.misses < B.misses, with ==, !=, <, <=, > or >=",
			usertext.Quote(text))
	}
	c.operator = sides[2]
	if c.left, err = parseOperand(sides[1], panes); err != nil {
		return c, err
	}
	if c.right, err = parseOperand(sides[3], panes); err != nil {
		return c, err
	}
	switch {
	case c.left.measure == nil && c.right.measure == nil:
		err = badinput.Errorf("%s measures nothing; compare a measure such as A.misses", usertext.Quote(text))
	case c.left.measure == nil:
		c.left.constant, err = parseConstant(sides[1], c.right.measure)
	case c.right.measure == nil:
		c.right.constant, err = parseConstant(sides[3], c.left.measure)
	}
	return c, err
}

// parseOperand reads a measure and its factor. It leaves a constant to parseConstant.
func parseOperand(text string, panes int) (operand, error) {
	o := operand{factor: 1}
	factorText, measureText, isScaled := strings.Cut(text, "*")
	if isScaled {
		factor := word(strings.TrimSpace(factorText))
		if factor.isWord() {
			return o, badinput.Errorf("%s is not a number; write a factor first, as in 2 * B.misses", usertext.Quote(factorText))
		}
		o.factor = factor.number
		text = strings.TrimSpace(measureText)
	} else if !paneDot.MatchString(text) {
		return o, nil
	}
	m, err := parseMeasure(text, panes)
	o.measure = &m
	return o, err
}

// parseConstant reads what a measure is compared with.
func parseConstant(text string, against *measure) (value, error) {
	if against.unit == wordOrNumber {
		return word(text), nil
	}
	digits, isPercent := strings.CutSuffix(text, "%")
	if isPercent && against.unit != percentage {
		return value{}, badinput.Errorf("%s is not in percent, so it cannot be compared with %s", against.name, usertext.Quote(text))
	}
	if v := word(strings.TrimSpace(digits)); !v.isWord() {
		return v, nil
	}
	grouped, err := settings.ParseInteger(against.name, digits, 0, settings.MaxSteps)
	if err != nil {
		return value{}, badinput.Errorf("%s is a number, so it cannot be compared with %s; use a number, or a measure such as B.%[1]s",
			against.name, usertext.Quote(text))
	}
	return count(grouped), nil
}

func (o operand) read(panes []Readings) value {
	if o.measure == nil {
		return o.constant
	}
	v := o.measure.read(panes)
	v.number *= o.factor
	return v
}

func (c comparison) holds(panes []Readings) bool {
	left, right := c.left.read(panes), c.right.read(panes)
	a, b := left.number, right.number

	// A percentage such as 100 × 0.07 is not quite 7 in floating point.
	const roundingError = 1e-12
	equal := math.Abs(a-b) <= roundingError*math.Abs(a) || left.isWord() && left.text == right.text
	switch c.operator {
	case "==":
		return equal
	case "!=":
		return !equal
	case "<":
		return a < b && !equal
	case "<=":
		return a < b || equal
	case ">":
		return a > b && !equal
	default:
		return a > b || equal
	}
}

// Check returns nil if the condition holds, and otherwise says what was found.
func (c Condition) Check(panes []Readings) error {
	for _, comparison := range c.comparisons {
		if !comparison.holds(panes) {
			left, right := apart(comparison.left.read(panes), comparison.right.read(panes))
			return fmt.Errorf("%s does not hold: the engine gave %s against %s", usertext.Quote(c.text), left, right)
		}
	}
	return nil
}
