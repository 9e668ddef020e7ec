//go:build !js

// Command wasm is the browser app. Built for anything else, it only says so.
package main

import (
	"fmt"
	"os"
)

func main() {
	fmt.Fprintln(os.Stderr, "This is the browser app. To build and serve it, run: go run ./cmd/viz web")
	os.Exit(2)
}
