// Package settings is the one table of settings. TOML files, --set, links, the
// window and the printed reference are all made from it.
package settings

// Auto is a setting that the program works out unless the user fixes it.
type Auto[T any] struct {
	Value T
	Fixed bool
}

// Default fixes the setting at value unless it is fixed already, and returns it.
func (a *Auto[T]) Default(value T) T {
	if !a.Fixed {
		a.Value, a.Fixed = value, true
	}
	return a.Value
}

// Defaults gives every setting its default.
func Defaults() Values {
	var v Values
	for _, s := range table {
		if err := s.Set(&v, s.Default); err != nil {
			panic(err)
		}
	}
	return v
}

// Set parses one setting, found by name.
func (v *Values) Set(name, text string) error {
	s, err := Named(name)
	if err != nil {
		return err
	}
	return s.Set(v, text)
}

// Check finds a field that was given a value which its setting does not take.
func (v *Values) Check() error {
	var scratch Values
	for _, s := range table {
		if err := s.Set(&scratch, s.Get(v)); err != nil {
			return err
		}
	}
	return nil
}
