package server

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/coder/websocket"

	"github.com/coolclock/coolclock/internal/app/stream"
)

// greeting is how long a new socket has to give its token.
const greeting = 10 * time.Second

// Gate is the HTTP side of a hub. It decides who may watch and who may steer.
type Gate struct {
	hub            *Hub
	app            http.Handler
	page           stream.Address
	loopback       bool
	names          []string // that it answers to, besides addresses
	control, watch string   // the tokens; watching needs none on loopback
}

// NewGate makes fresh tokens for a server that was asked to listen on a host, and listens at an address.
func NewGate(hub *Hub, app http.Handler, host string, at netip.AddrPort) *Gate {
	g := &Gate{hub: hub, app: app, loopback: at.Addr().IsLoopback(), names: []string{"localhost", strings.ToLower(host)}, control: rand.Text()}
	if !g.loopback {
		g.watch = rand.Text()
		if name, err := os.Hostname(); err == nil {
			g.names = append(g.names, strings.ToLower(name))
			if at.Addr().IsUnspecified() {
				host = name
			}
		}
	}
	g.page.Page = &url.URL{Scheme: "http", Host: net.JoinHostPort(host, fmt.Sprint(at.Port())), Path: "/"}
	return g
}

// Links are the URLs with which to steer and to watch.
func (g *Gate) Links() (control, watch string) {
	return g.page.With(g.control), strings.TrimSuffix(g.page.With(g.watch), "#")
}

// answersTo keeps out a page whose own name has been pointed at this machine.
// Any port will do, since a tunnel may change it.
func (g *Gate) answersTo(hostPort string) bool {
	host := (&url.URL{Host: strings.ToLower(hostPort)}).Hostname()
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback() || !g.loopback
	}
	return host != "" && slices.Contains(g.names, host)
}

// ServeHTTP implements http.Handler.
func (g *Gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case !g.answersTo(r.Host):
		const refusal = "This server does not answer to that name. Use the link that it printed, or start it with --serve NAME:PORT."
		http.Error(w, refusal, http.StatusForbidden)
	case r.URL.Path != "/"+stream.Path:
		w.Header().Set("X-Frame-Options", "DENY")
		g.app.ServeHTTP(w, r)
	default:
		// The library refuses an Origin that is not the Host, and answers for itself.
		if conn, err := websocket.Accept(w, r, nil); err == nil {
			g.converse(r.Context(), conn)
		}
	}
}

func (g *Gate) converse(ctx context.Context, conn *websocket.Conn) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	conn.SetReadLimit(stream.MaxRequest)
	c, err := g.admit(ctx, conn)
	if err == nil {
		err = c.attend(ctx, g.hub)
	}
	// Either way the viewer may be gone already.
	if reason := refusal(""); errors.As(err, &reason) {
		_ = conn.Close(stream.Refused, string(reason))
	}
	_ = conn.CloseNow()
}

// admit reads the token. It comes in a message, which keeps it out of URLs and
// lets a browser see why it is refused.
func (g *Gate) admit(ctx context.Context, conn *websocket.Conn) (*connection, error) {
	ctx, cancel := context.WithTimeout(ctx, greeting)
	defer cancel()
	r, err := readRequest(ctx, conn)
	is := func(token string) bool { return subtle.ConstantTimeCompare([]byte(r.Hello.Token), []byte(token)) == 1 }
	switch {
	case err != nil:
		return nil, err
	case r.Hello == nil:
		return nil, errMalformed
	case r.Hello.Version != stream.Version:
		return nil, refusal("it is another version of coolclock; open its link in a browser")
	case !is(g.control) && !is(g.watch):
		return nil, refusal("the token is wrong or missing; open the link that the server printed when it last started")
	}
	return &connection{conn: conn, control: is(g.control), watchToken: g.watch}, nil
}
