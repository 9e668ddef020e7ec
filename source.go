// Package coolclock is the root of the module. The library is package engine and
// those below it, and the program is cmd/viz.
package coolclock

import "embed"

// Source is the browser app's own source. The viz command carries it so that it
// can build the app anywhere, with no checkout and no built file in the repository.
//
//go:embed go.mod go.sum index.html engine internal render scenarios wasm
var Source embed.FS
