package testenv

import (
	"context"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"testing"
)

// Relay passes connections on to a test's server, as a tunnel does, and can be cut.
type Relay struct {
	Address  string
	Received atomic.Int64 // bytes from the server

	mu   sync.Mutex
	line context.Context
	cut  context.CancelFunc
}

// NewRelay listens on loopback until the test ends.
func NewRelay(t testing.TB, server string) *Relay {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	r := &Relay{Address: listener.Addr().String()}
	r.Mend()
	t.Cleanup(func() {
		listener.Close()
		r.Cut()
	})
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			go r.pass(near, server)
		}
	}()
	return r
}

func (r *Relay) pass(near net.Conn, server string) {
	r.mu.Lock()
	ctx, hangUp := context.WithCancel(r.line)
	r.mu.Unlock()
	defer hangUp()
	context.AfterFunc(ctx, func() { _ = near.Close() })
	far, err := new(net.Dialer).DialContext(ctx, "tcp", server)
	if err != nil {
		return
	}
	context.AfterFunc(ctx, func() { _ = far.Close() })
	// Whatever ends a copy ends the connection.
	go func() {
		_, _ = io.Copy(far, near)
		hangUp()
	}()
	_, _ = io.Copy(io.MultiWriter(near, counter{&r.Received}), far)
}

type counter struct{ *atomic.Int64 }

func (c counter) Write(p []byte) (int, error) {
	c.Add(int64(len(p)))
	return len(p), nil
}

// Cut drops every connection, and new ones too until Mend.
func (r *Relay) Cut() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cut()
}

// Mend lets connections through.
func (r *Relay) Mend() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.line, r.cut = context.WithCancel(context.Background())
}
