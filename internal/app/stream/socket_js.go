package stream

import (
	"context"
	"errors"
	"syscall/js"
)

// browserSocket is the browser's own WebSocket. A library's would bring net/http into the app.
type browserSocket struct {
	socket    js.Value
	listeners map[string]js.Func
	messages  chan []byte
	ended     chan error
}

func dial(ctx context.Context, url string) (socket, error) {
	s := &browserSocket{js.Global().Get("WebSocket").New(url), map[string]js.Func{}, make(chan []byte, mostQueued), make(chan error, 1)}
	s.socket.Set("binaryType", "arraybuffer")
	opened := make(chan struct{})
	s.on("onopen", func(js.Value) { close(opened) })
	s.on("onmessage", s.receive)
	s.on("onclose", func(event js.Value) {
		if event.Get("code").Int() == Refused {
			s.end(refusal{event.Get("reason").String()})
		}
		s.end(errors.New("the connection has closed"))
	})
	var err error
	select {
	case <-opened:
		return s, nil
	case err = <-s.ended:
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	s.close()
	return nil, err
}

func (s *browserSocket) on(name string, listener func(event js.Value)) {
	s.listeners[name] = js.FuncOf(func(_ js.Value, args []js.Value) any {
		listener(args[0])
		return nil
	})
	s.socket.Set(name, s.listeners[name])
}

// end keeps the first reason.
func (s *browserSocket) end(err error) {
	select {
	case s.ended <- err:
	default:
	}
}

func (s *browserSocket) receive(event js.Value) {
	data := event.Get("data")
	if data.Type() != js.TypeObject || data.Get("byteLength").Int() > maxMessage || len(s.messages) == cap(s.messages) {
		s.end(errMalformed)
		return
	}
	message := make([]byte, data.Get("byteLength").Int())
	js.CopyBytesToGo(message, js.Global().Get("Uint8Array").New(data))
	s.messages <- message
}

func (s *browserSocket) read(ctx context.Context) ([]byte, error) {
	select {
	case message := <-s.messages:
		return message, nil
	case err := <-s.ended:
		return nil, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *browserSocket) write(_ context.Context, text []byte) error {
	s.socket.Call("send", string(text))
	return nil
}

func (s *browserSocket) close() {
	for name, listener := range s.listeners {
		s.socket.Set(name, js.Null())
		listener.Release()
	}
	s.socket.Call("close")
}
