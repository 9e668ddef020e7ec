package main

import (
	_ "embed"
	"fmt"
	"net"
	"strconv"

	"github.com/coolclock/coolclock"
	"github.com/coolclock/coolclock/internal/app/site"
	"github.com/coolclock/coolclock/internal/text/badinput"
	"github.com/coolclock/coolclock/internal/text/usertext"
)

// builtApp is empty in the repository. cmd/release lays the built app over it.
//
//go:embed app.zip
var builtApp []byte

func buildSite(c *console) (site.Site, error) {
	if len(builtApp) > 0 {
		return site.FromArchive(builtApp)
	}
	return site.Build(coolclock.Source, func() { c.say("building the browser app with the Go toolchain; this takes a minute, once") })
}

const (
	defaultAddress = "127.0.0.1:8080"
	// appPage starts a link to the app, where viz web serves it.
	appPage = "http://" + defaultAddress + "/index.html#"
)

// listen listens on the address that a flag gave.
func listen(flag, address string) (net.Listener, error) {
	_, port, err := net.SplitHostPort(address)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return nil, badinput.Errorf("%s %s is not HOST:PORT; write one such as %s", flag, usertext.Quote(address), defaultAddress)
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with %s, or port 0 for any free one", err, flag)
	}
	return listener, nil
}
