// Package policies holds the example policy files. docs/policies.md describes
// their format, and docs/findings.md says what each one is worth.
package policies

import "embed"

// Files has one file for each example, named after it.
//
//go:embed *.toml
var Files embed.FS
