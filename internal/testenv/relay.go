package testenv

import (
	"context"
	"io"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"testing"
)

// Relay passes connections on to a test's server, as a tunnel does, and can be cut.
type Relay struct {
	Address  string
	Received atomic.Int64 // bytes from the server

	stalled sync.RWMutex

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
	_, _ = io.Copy(io.MultiWriter(meter{r}, near), far)
}

// meter counts what the server sends, and holds it up during a stall.
type meter struct{ *Relay }

func (m meter) Write(p []byte) (int, error) {
	m.stalled.RLock()
	defer m.stalled.RUnlock()
	m.Received.Add(int64(len(p)))
	return len(p), nil
}

// Stall holds up the server's answers, with every connection left open, until resume is called.
func (r *Relay) Stall() (resume func()) {
	r.stalled.Lock()
	return r.stalled.Unlock
}

// FreePort is a port on loopback that nothing listens on.
func FreePort(t testing.TB) int {
	t.Helper()
	free, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	address := netip.MustParseAddrPort(free.Addr().String())
	if err := free.Close(); err != nil {
		t.Fatal(err)
	}
	return int(address.Port())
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
