//go:build !js

package bar

import "github.com/hajimehoshi/ebiten/v2"

func whyNoFullscreen() string { return "" }

// ToggleFullscreen enters or leaves full screen.
func ToggleFullscreen() { ebiten.SetFullscreen(!ebiten.IsFullscreen()) }
