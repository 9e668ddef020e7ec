package settings

import (
	"strings"

	"github.com/coolclock/coolclock/internal/text/badinput"
)

// Scope says which runs a setting applies to.
type Scope uint8

// The scopes.
const (
	Everywhere Scope = iota // replay too
	Generated               // runs of a scenario, under either driver
	Modelled                // runs under sim
	Measured                // runs under live
)

// Takes reports whether a run in this scope is changed by a setting.
func (scope Scope) Takes(s *Setting) bool {
	return s.Scope == scope || s.Scope < scope && s.Scope <= Generated
}

// Setting is one row of the table.
type Setting struct {
	Name    string
	Default string
	Help    string
	Scope   Scope
	Form

	needs   []need
	anyMode bool

	parse  func(*Values, string) error
	format func(*Values) string
}

// Form describes the values that a setting takes.
type Form struct {
	Type    Type
	Range   string   // with its unit, in words
	Choices []string // all the values, if they are few
}

// Type is the type of a setting's value.
type Type string

// The types.
const (
	Integer  Type = "integer"
	Number   Type = "number"
	Boolean  Type = "boolean"
	Duration Type = "duration"
	Name     Type = "name"
)

func define[T any](name, fallback string, scope Scope, c codec[T], field func(*Values) *T, help string) Setting {
	return Setting{
		Name: name, Default: fallback, Help: help, Scope: scope, Form: c.Form,
		format: func(v *Values) string { return c.format(*field(v)) },
		parse: func(v *Values, text string) error {
			value, err := c.read(name, text)
			if err == nil {
				*field(v) = value
			}
			return err
		},
	}
}

// All lists the settings.
func All() []Setting { return table }

// Names lists their names.
func Names() []string {
	names := make([]string, len(table))
	for i, s := range table {
		names[i] = s.Name
	}
	return names
}

// Named finds a setting.
func Named(name string) (*Setting, error) {
	for i := range table {
		if table[i].Name == strings.TrimSpace(name) {
			return &table[i], nil
		}
	}
	return nil, badinput.Unknown("setting", name, Names())
}

// Set parses text into v, which is unchanged on an error.
func (s *Setting) Set(v *Values, text string) error { return s.parse(v, text) }

// Get is the setting's value as text that Set accepts.
func (s *Setting) Get(v *Values) string { return s.format(v) }

// IsLiteral reports whether text from Get is a number or a boolean, which JSON
// and TOML write without quotes.
func (s *Setting) IsLiteral(text string) bool {
	return s.Type != Duration && s.Type != Name && text != autoText
}
