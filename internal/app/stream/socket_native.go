//go:build !js

package stream

import (
	"context"
	"errors"
	"net/http"

	"github.com/coder/websocket"
)

type nativeSocket struct{ conn *websocket.Conn }

func dial(ctx context.Context, url string) (socket, error) {
	conn, response, err := websocket.Dial(ctx, url, nil)
	switch {
	case err == nil:
		conn.SetReadLimit(maxMessage)
		return nativeSocket{conn}, nil
	case response != nil && response.StatusCode < http.StatusInternalServerError:
		return nil, refusal{"it answered " + response.Status + "; use the link that viz run --serve printed"}
	}
	return nil, err
}

func (s nativeSocket) read(ctx context.Context) ([]byte, error) {
	_, message, err := s.conn.Read(ctx)
	if closed := (websocket.CloseError{}); errors.As(err, &closed) && closed.Code == Refused {
		err = refusal{closed.Reason}
	}
	return message, err
}

func (s nativeSocket) write(ctx context.Context, text []byte) error {
	return s.conn.Write(ctx, websocket.MessageText, text)
}

func (s nativeSocket) close() { _ = s.conn.CloseNow() } // it may be closed already
