//go:build !js

package e2e

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/coolclock/coolclock/internal/testenv"
)

// firefox speaks the few commands of WebDriver BiDi that the test needs, since Debian has no geckodriver.
type firefox struct {
	t       *testing.T
	conn    *websocket.Conn
	context string
	calls   int
}

type bidiResult struct {
	Contexts []struct{ Context string }
	Data     []byte
	Result   struct{ Value string }
}

// preferences keep Firefox off the network, and let it use the software renderer.
const preferences = `user_pref("network.proxy.type", 0);
user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("webgl.force-enabled", true);
`

func newFirefox(t *testing.T) *firefox {
	profile := t.TempDir()
	d := newDesktop(t)
	program := testenv.Program(t, "firefox-esr", "firefox")
	cmd := exec.Command(program, "--no-remote", "--profile", profile, "--remote-debugging-port", "0", "about:blank")
	said, err := cmd.StderrPipe()
	if err != nil || os.WriteFile(filepath.Join(profile, "user.js"), []byte(preferences), 0o600) != nil {
		t.Fatal("no profile", err)
	}
	cmd.Stdout, d.env = io.Discard, append(d.env, "HOME="+profile)
	d.spawn(cmd)
	f := &firefox{t: t}
	for lines := bufio.NewScanner(said); f.conn == nil; {
		if !lines.Scan() {
			t.Fatal("Firefox has ended")
		}
		if _, address, found := strings.Cut(lines.Text(), "WebDriver BiDi listening on "); found {
			if f.conn, _, err = websocket.Dial(t.Context(), address+"/session", nil); err != nil {
				t.Fatal(err)
			}
		}
	}
	go io.Copy(io.Discard, said) //nolint:errcheck // it ends with the process
	f.conn.SetReadLimit(-1)
	f.call("session.new", `{"capabilities": {}}`)
	t.Cleanup(func() {
		f.call("browser.close", "{}")
		_, _ = cmd.Process.Wait() // so that it has left its profile
	})
	f.context = f.call("browsingContext.getTree", "{}").Contexts[0].Context
	return f
}

func (f *firefox) call(method, params string) bidiResult {
	f.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	var reply struct {
		ID      int
		Message string
		Result  bidiResult
	}
	f.calls++
	err := f.conn.Write(ctx, websocket.MessageText, fmt.Appendf(nil, `{"id": %d, "method": %q, "params": %s}`, f.calls, method, params))
	for err == nil && reply.ID != f.calls {
		err = wsjson.Read(ctx, f.conn, &reply)
	}
	if err != nil || reply.Message != "" {
		f.t.Fatalf("%s: %v %s", method, err, reply.Message)
	}
	return reply.Result
}

// eval gives an expression as text.
func (f *firefox) eval(expression string) string {
	quoted, _ := json.Marshal("String(" + expression + ")") // a string always marshals
	parameters := fmt.Sprintf(`{"expression": %s, "awaitPromise": false, "target": {"context": %q}}`, quoted, f.context)
	return f.call("script.evaluate", parameters).Result.Value
}

func (f *firefox) until(expression string) {
	f.t.Helper()
	eventually(f.t, func() error {
		if f.eval("Boolean("+expression+")") != "true" {
			return fmt.Errorf("%s is not true; the page says %q", expression, f.eval("document.body.innerText"))
		}
		return nil
	})
}

func (f *firefox) act(source string) {
	f.call("input.performActions", fmt.Sprintf(`{"context": %q, "actions": [%s]}`, f.context, source))
}

func TestFirefoxRunsAndDrawsTheEngine(t *testing.T) {
	server, _ := host(t)
	f := newFirefox(t)
	f.call("browsingContext.setViewport", fmt.Sprintf(`{"context": %q, "viewport": {"width": 1100, "height": 700}}`, f.context))
	link := server.URL + subPath + "#scenario=sockets&buffers=384&backends=3&step=70000"
	f.call("browsingContext.navigate", fmt.Sprintf(`{"context": %q, "url": %q, "wait": "complete"}`, f.context, link))
	f.until("window.coolclock?.state().step == 70000 && !coolclock.state().busy && " + control("forward"))

	box := control("forward") + ".getBoundingClientRect()"
	centre := f.eval("(r => `\"x\": ${r.x + r.width / 2 | 0}, \"y\": ${r.y + r.height / 2 | 0}`)(" + box + ")")
	f.act(`{"type": "pointer", "id": "mouse", "actions": [{"type": "pointerMove", ` + centre + `},
		{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0},
		{"type": "pointerMove", "x": 1, "y": 1}]}`)
	f.until("coolclock.state().step == 70001")
	// The key is the right arrow.
	f.act(`{"type": "key", "id": "keys", "actions": [{"type": "keyDown", "value": "\ue014"}, {"type": "keyUp", "value": "\ue014"}]}`)
	f.until("coolclock.state().step == 70002")

	p, frame := replayed(t, f.eval("coolclock.link()"))
	if digest := f.eval("coolclock.state().panes[0].digest"); digest != p.Results()[0].Digest {
		t.Errorf("Firefox has digest %s and this process %s", digest, p.Results()[0].Digest)
	}
	eventually(t, func() error {
		shot, err := png.Decode(bytes.NewReader(f.call("browsingContext.captureScreenshot", fmt.Sprintf(`{"context": %q}`, f.context)).Data))
		if err != nil {
			return err
		}
		return laidOut(t, shot, 1, frame).Check(0)
	})
}
