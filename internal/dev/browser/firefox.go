package browser

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/coder/websocket"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// firefoxPrefs keep it off the network, and have it save files without asking.
const firefoxPrefs = `user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("dom.ipc.processPrelaunch.enabled", false);
user_pref("browser.download.folderList", 2);
user_pref("browser.download.alwaysOpenPanel", false);
user_pref("browser.download.dir", %q);
`

// startFirefox drives it by WebDriver BiDi, which it speaks without a driver program.
func startFirefox(ctx context.Context, program string, e *Engine) error {
	profile := filepath.Dir(e.downloads)
	if err := os.WriteFile(filepath.Join(profile, "user.js"), fmt.Appendf(nil, firefoxPrefs, e.downloads), 0o600); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
	cmd.Env = append(os.Environ(), "HOME="+profile)
	stderr, err := cmd.StderrPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	e.stop = func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	address, err := listeningAt(stderr)
	if err != nil {
		return err
	}
	conn, _, err := websocket.Dial(ctx, address+"/session", nil) //nolint:bodyclose // Dial closes it
	if err != nil {
		return err
	}
	conn.SetReadLimit(-1)
	session := firefoxTab{ctx: ctx, conn: conn, engine: e}
	e.newTab = func() (driver, error) {
		reply, err := session.send("browsingContext.create", args{"type": "tab"})
		tab := session
		tab.id = reply.Context
		return tab, err
	}
	if _, err := session.send("session.new", args{"capabilities": args{}}); err != nil {
		return err
	}
	_, err = session.send("session.subscribe", args{"events": []string{"log.entryAdded", "network.beforeRequestSent"}})
	return err
}

func listeningAt(stderr io.Reader) (string, error) {
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if address, ok := strings.CutPrefix(lines.Text(), "WebDriver BiDi listening on "); ok {
			go func() { _, _ = io.Copy(io.Discard, stderr) }()
			return address, nil
		}
	}
	return "", errors.New("it ended without listening for WebDriver BiDi")
}

type args map[string]any

// A bidiReply has the members that the tests read of any command's result.
type bidiReply struct {
	Context string `json:"context"`
	File    []byte `json:"data"`
	Result  struct {
		Value jsontext.Value `json:"value"`
		Node  string         `json:"sharedId"`
	} `json:"result"`
	Thrown jsontext.Value `json:"exceptionDetails"`
}

type firefoxTab struct {
	ctx    context.Context
	conn   *websocket.Conn
	engine *Engine
	id     string
}

// send gives one command, and reports the events that come before its reply.
func (f firefoxTab) send(method string, params args) (bidiReply, error) {
	request, _ := json.Marshal(args{"id": 1, "method": method, "params": params})
	if err := f.conn.Write(f.ctx, websocket.MessageText, request); err != nil {
		return bidiReply{}, err
	}
	for {
		var message struct {
			Type   string
			Result bidiReply
			Params struct {
				Level, Text string
				Request     struct{ URL string }
			}
		}
		_, text, err := f.conn.Read(f.ctx)
		if err == nil {
			err = json.Unmarshal(text, &message, json.MatchCaseInsensitiveNames(true))
		}
		switch {
		case err != nil:
			return bidiReply{}, err
		case message.Type == "error" || message.Result.Thrown != nil:
			return bidiReply{}, fmt.Errorf("%s: %s", method, text)
		case message.Type == "success":
			return message.Result, nil
		case message.Params.Level == "error":
			f.engine.report("the browser logged " + message.Params.Text)
		case message.Params.Request.URL != "":
			f.engine.requested(message.Params.Request.URL)
		}
	}
}

func (f firefoxTab) do(method string, params args) error {
	params["context"] = f.id
	_, err := f.send(method, params)
	return err
}

func (f firefoxTab) close()        { _ = f.do("browsingContext.close", args{}) }
func (f firefoxTab) reload() error { return f.do("browsingContext.reload", args{"wait": "complete"}) }
func (f firefoxTab) back() error   { return f.do("browsingContext.traverseHistory", args{"delta": -1}) }

func (f firefoxTab) navigate(url string) error {
	return f.do("browsingContext.navigate", args{"url": url, "wait": "complete"})
}

func (f firefoxTab) resize(width, height int) error {
	return f.do("browsingContext.setViewport", args{"viewport": args{"width": width, "height": height}})
}

func (f firefoxTab) script(expression string) (bidiReply, error) {
	return f.send("script.evaluate", args{"expression": expression, "target": args{"context": f.id}, "awaitPromise": false})
}

func (f firefoxTab) evaluate(expression string) (value string, err error) {
	reply, err := f.script(expression)
	if err == nil {
		err = json.Unmarshal(reply.Result.Value, &value)
	}
	return value, err
}

func (f firefoxTab) choose(selector, path string) error {
	reply, err := f.script(Query(selector))
	if err != nil {
		return err
	}
	return f.do("input.setFiles", args{"element": args{"sharedId": reply.Result.Node}, "files": []string{path}})
}

func (f firefoxTab) act(device string, actions ...args) error {
	if err := f.do("browsingContext.activate", args{}); err != nil {
		return err
	}
	return f.do("input.performActions", args{"actions": []args{{"type": device, "id": device, "actions": actions}}})
}

func (f firefoxTab) press(keys string) error {
	var actions []args
	for _, key := range keys {
		actions = append(actions, args{"type": "keyDown", "value": string(key)}, args{"type": "keyUp", "value": string(key)})
	}
	return f.act("key", actions...)
}

func (f firefoxTab) click(x, y int) error {
	return f.act("pointer", args{"type": "pointerMove", "x": x, "y": y}, args{"type": "pointerDown", "button": 0}, args{"type": "pointerUp", "button": 0})
}

func (f firefoxTab) screenshot() ([]byte, error) {
	reply, err := f.send("browsingContext.captureScreenshot", args{"context": f.id})
	return reply.File, err
}

func (f firefoxTab) print() ([]byte, error) {
	reply, err := f.send("browsingContext.print", args{"context": f.id})
	return reply.File, err
}
