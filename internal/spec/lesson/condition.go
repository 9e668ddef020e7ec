package lesson

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

// Condition is comparisons joined by "and", such as "A.misses > 2 * B.misses".
type Condition struct {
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
		sides := comparisonPattern.FindStringSubmatch(strings.TrimSpace(part))
		if sides == nil {
			return c, badinput.Errorf("%s is not a comparison; write one such as A.misses < B.misses, with ==, !=, <, <=, > or >=", usertext.Quote(part))
		}
		left, err := parseOperand(sides[1], panes)
		if err != nil {
			return c, err
		}
		right, err := parseOperand(sides[3], panes)
		if err != nil {
			return c, err
		}
		if left.measure == nil && right.measure == nil {
			return c, badinput.Errorf("%s measures nothing; compare a measure such as A.misses", usertext.Quote(part))
		}
		c.comparisons = append(c.comparisons, comparison{left, right, sides[2]})
	}
	return c, nil
}

func parseOperand(text string, panes int) (operand, error) {
	o := operand{factor: 1}
	factor, rest, scaled := strings.Cut(text, "*")
	if scaled {
		if o.factor, text = word(strings.TrimSpace(factor)).number, strings.TrimSpace(rest); math.IsNaN(o.factor) {
			return o, badinput.Errorf("%s is not a number; write a factor first, as in 2 * B.misses", usertext.Quote(factor))
		}
	}
	if !scaled && !paneDot.MatchString(text) {
		o.constant = word(text)
		return o, nil
	}
	m, err := parseMeasure(text, panes)
	o.measure = &m
	return o, err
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
	equal := a == b || math.IsNaN(a) && left.text == right.text
	return map[string]bool{"==": equal, "!=": !equal, "<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b}[c.operator]
}

// Check returns nil if the condition holds, and otherwise says what was found.
func (c Condition) Check(panes []Readings) error {
	for _, comparison := range c.comparisons {
		if !comparison.holds(panes) {
			return fmt.Errorf("%s does not hold: the engine gave %s against %s",
				usertext.Quote(c.text), comparison.left.read(panes).text, comparison.right.read(panes).text)
		}
	}
	return nil
}
