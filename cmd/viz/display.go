//go:build !nowindow

package main

import (
	"github.com/coolclock/coolclock/internal/app/frame"
	"github.com/coolclock/coolclock/render"
)

func showWindow(source frame.Source) error { return render.Run(source, render.Options{}) }
