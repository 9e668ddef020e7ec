package main

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/coolclock/coolclock/internal/text/badinput"
)

type webCommand struct {
	Addr string `help:"The address to listen on. Port 0 picks a free one." default:"127.0.0.1:8080" placeholder:"HOST:PORT"`
	Out  string `help:"Write a static site to this folder instead of serving it." placeholder:"DIR"`
}

func (*webCommand) Help() string { return "Example:\n\n  viz web --out public/coolclock" }

func (cmd *webCommand) Run(c *console) error {
	if cmd.Out != "" {
		return cmd.write(c)
	}
	// Listening comes first, so that a taken port is reported before the build.
	listener, err := listen("--addr", cmd.Addr)
	if err != nil {
		return err
	}
	defer listener.Close()
	s, err := buildSite(c)
	if err != nil {
		return err
	}
	fmt.Fprintf(c.out, "coolclock is at http://%s/\n", listener.Addr())
	c.say("press Ctrl-C to stop")
	return (&http.Server{Handler: s.Handler(), ReadHeaderTimeout: 10 * time.Second}).Serve(listener)
}

func (cmd *webCommand) write(c *console) error {
	if info, err := os.Stat(cmd.Out); err == nil && !info.IsDir() {
		return badinput.Errorf("--out %s is a file; name a folder", cmd.Out)
	}
	// The checkout's own index.html is a template, and is not a built page either.
	page, err := os.ReadFile(filepath.Join(cmd.Out, "index.html"))
	if err == nil && (!bytes.Contains(page, []byte(`data-wasm="main.wasm`)) || bytes.Contains(page, []byte("@VERSION@"))) {
		return badinput.Errorf("%s has an index.html that viz web did not write; choose a folder of its own, such as %s",
			cmd.Out, filepath.Join(cmd.Out, "coolclock"))
	}
	s, err := buildSite(c)
	if err == nil {
		err = s.Write(cmd.Out)
	}
	if err == nil {
		c.say("wrote the site to %s; any static host can serve it, under any path", cmd.Out)
	}
	return err
}
