// Command release builds viz for servers: static Linux binaries with no window
// and with the browser app inside. Run it from the top of a checkout.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/alecthomas/kong"

	"github.com/coolclock/coolclock"
	"github.com/coolclock/coolclock/internal/site"
)

type options struct {
	Out  string   `help:"The folder for the binaries." default:"dist" placeholder:"DIR"`
	Arch []string `help:"The processors to build for." default:"amd64,arm64" enum:"amd64,arm64"`
}

// placeholder is the empty file that viz embeds.
const placeholder = "cmd/viz/app.zip"

func main() {
	var o options
	ctx := kong.Parse(&o, kong.Description("Build static Linux binaries of viz, with no window and with the browser app inside."))
	ctx.FatalIfErrorf(o.build())
}

func (o *options) build() error {
	if _, err := os.Stat(placeholder); err != nil {
		return errors.New("this is not the top of a checkout of coolclock; go there first")
	}
	folder, err := os.MkdirTemp("", "coolclock")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	overlay, err := writeOverlay(folder)
	if err != nil {
		return err
	}
	for _, arch := range o.Arch {
		binary := filepath.Join(o.Out, "viz-linux-"+arch)
		cmd := exec.Command("go", "build", "-overlay", overlay, "-tags", "nowindow", "-trimpath", "-ldflags=-s -w", "-o", binary, "./cmd/viz")
		cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS=linux", "GOARCH="+arch, "CGO_ENABLED=0"), os.Stderr
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("building %s: %w", binary, err)
		}
		fmt.Println(binary)
	}
	return nil
}

// writeOverlay builds the app, and returns the file that has the go command read it in place of the placeholder.
func writeOverlay(folder string) (string, error) {
	app, err := site.Build(coolclock.Source, func() { fmt.Fprintln(os.Stderr, "building the browser app") })
	if err != nil {
		return "", err
	}
	archive, err := app.Archive()
	if err != nil {
		return "", err
	}
	built, overlay := filepath.Join(folder, "app.zip"), filepath.Join(folder, "overlay.json")
	text, err := json.Marshal(struct{ Replace map[string]string }{map[string]string{placeholder: built}})
	return overlay, errors.Join(err, os.WriteFile(built, archive, 0o600), os.WriteFile(overlay, text, 0o600))
}
