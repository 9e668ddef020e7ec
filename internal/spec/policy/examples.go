package policy

import (
	"bytes"
	"io/fs"
	"slices"
	"sync"

	"github.com/coolclock/coolclock/scenarios/policies"
)

// Examples lists the policy files that come with the program. Their names work wherever a built-in's does.
func Examples() []Policy { return slices.Clone(examples()) }

var examples = sync.OnceValue(func() (all []Policy) {
	paths, _ := fs.Glob(policies.Files, "*.toml") // The pattern is well formed.
	for _, path := range paths {
		text, _ := policies.Files.ReadFile(path) // It was just listed.
		checked, err := readFile(path, bytes.NewReader(text))
		if err != nil {
			panic(err)
		}
		all = append(all, fromEngine(checked, checked.Name()))
	}
	return all
})
