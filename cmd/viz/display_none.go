//go:build nowindow

package main

import (
	"errors"

	"github.com/coolclock/coolclock/internal/app/frame"
)

func showWindow(frame.Source) error {
	return errors.New("this build has no window; watch a run with viz run --driver live --serve, or see viz --help")
}
