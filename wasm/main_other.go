//go:build !js

package main

import (
	"fmt"
	"os"
)

func main() {
	fmt.Fprintln(os.Stderr, "This is the browser app. To build and serve it, run: go run ./cmd/viz web")
	os.Exit(2)
}
