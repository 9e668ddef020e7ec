package scenarios

import (
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/coolclock/coolclock/internal/spec/policy"
	"github.com/coolclock/coolclock/internal/spec/tomlfile"
)

// InlinePolicies reads the scenario or the lesson that is at a path, and returns its text with
// the one-line form of each policy file that it names in place of that file's path.
// Those paths start from the document's folder. Every line keeps its number.
//
// [Parse] and [ParseLesson] open no policy file, because their text may come from a link or a remote viewer.
func InlinePolicies(path string, r io.Reader) (string, error) {
	text, err := tomlfile.ReadText(path, r)
	if err != nil {
		return "", err
	}
	root, err := tomlfile.Parse(path, strings.NewReader(text))
	if err != nil {
		return "", err
	}
	lines := strings.Split(text, "\n")
	for _, item := range policyItems(root) {
		if !strings.Contains(strings.ToLower(item.Text), ".toml") {
			continue
		}
		policies, err := policy.Load(strings.Split(item.Text, ","), filepath.Dir(path))
		if err != nil {
			return "", item.Blame(err)
		}
		inline := strconv.Quote(strings.Join(policies, ","))
		quotings := strings.NewReplacer(strconv.Quote(item.Text), inline, "'"+item.Text+"'", inline)
		lines[item.Line-1] = quotings.Replace(lines[item.Line-1])
	}
	return strings.Join(lines, "\n"), nil
}

// policyItems finds the values of the key policy, at the top of a document and in its pages.
func policyItems(root *tomlfile.Value) (items []*tomlfile.Value) {
	tables := []*tomlfile.Value{root}
	if pages := root.Field("page"); pages != nil {
		tables = slices.Concat(tables, pages.List())
	}
	for _, table := range tables {
		if policies := table.Field("policy"); policies != nil {
			items = append(items, policies.List()...)
		}
	}
	return items
}

// parseFile is [Parse] for a scenario that is read from disk, and so may name policy files.
func parseFile(path string, r io.Reader) (Scenario, error) {
	text, err := InlinePolicies(path, r)
	if err != nil {
		return Scenario{}, err
	}
	return Parse(path, strings.NewReader(text))
}

// IsPolicy reports whether a TOML document is a policy file.
func IsPolicy(document string) bool {
	root, err := tomlfile.Parse("", strings.NewReader(document))
	return err == nil && policy.IsFile(root)
}

// LoadPolicies sets the policies to run. Each is a name, or the path of a policy file.
func (s *Scenario) LoadPolicies(namesOrPaths ...string) error {
	policies, err := policy.Load(namesOrPaths, ".")
	if err == nil {
		s.Policies = policies
	}
	return err
}
