package tests

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// browserPatience is how long Chromium may take over one command before the test gives up.
const browserPatience = 2 * time.Minute

// browser is a tab of headless Chromium, driven through the DevTools protocol over a pair of pipes.
type browser struct {
	t        *testing.T
	to, from *os.File
	replies  *bufio.Reader
	sent     *int
	tab      string
	// events are the tab's own, since the page was opened.
	events []devtoolsMessage
}

type devtoolsMessage struct {
	ID             int
	Tab            string `json:"sessionId"`
	Method         string
	Params, Result json.RawMessage
	Error          *struct{ Message string }
}

// startBrowser starts Chromium, or skips the test if there is none.
func startBrowser(t *testing.T) *browser {
	names := []string{"chromium", "chromium-browser", "google-chrome"}
	at := slices.IndexFunc(names, func(name string) bool { _, err := exec.LookPath(name); return err == nil })
	if at < 0 {
		t.Skip("chromium is not on the PATH")
	}
	home := t.TempDir()
	cmd := exec.Command(names[at], "--headless", "--remote-debugging-pipe", "--user-data-dir="+home, "--disable-gpu", "--disable-quic",
		"--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--disable-smooth-scrolling") // or the page goes on moving after a key
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox") // It does not start as root otherwise.
	}
	commands, to, err := os.Pipe()
	require.NoError(t, err)
	from, replies, err := os.Pipe()
	require.NoError(t, err)
	cmd.Env, cmd.ExtraFiles = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home}, []*os.File{commands, replies}
	// Its many processes share this pipe, so Wait lasts until none can write to the folder that is to be removed.
	cmd.Stderr, cmd.WaitDelay = io.Discard, browserPatience
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	require.NoError(t, cmd.Start())
	_, _ = commands.Close(), replies.Close()
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_, _, _ = cmd.Wait(), to.Close(), from.Close()
	})
	return &browser{t: t, to: to, from: from, replies: bufio.NewReader(from), sent: new(int)}
}

// open returns a new tab that has loaded a file. It is for the given test alone.
func (b browser) open(t *testing.T, path string) *browser {
	b.t = t
	target := devtools[struct{ TargetID string }](&b, "Target.createTarget", object{"url": "about:blank"})
	b.tab = devtools[struct{ SessionID string }](&b, "Target.attachToTarget", object{"targetId": target.TargetID, "flatten": true}).SessionID
	for _, domain := range []string{"Page", "Runtime", "Log", "Network"} {
		b.send(domain+".enable", nil)
	}
	b.resize(1200)
	b.send("Emulation.setFocusEmulationEnabled", object{"enabled": true})
	b.send("Page.setLifecycleEventsEnabled", object{"enabled": true})
	b.events = nil
	load := devtools[struct{ LoaderID string }](&b, "Page.navigate", object{"url": (&url.URL{Scheme: "file", Path: path}).String()})
	// The blank page's own load can be told as late as this.
	for !slices.ContainsFunc(b.heard("Page.lifecycleEvent"), func(event string) bool {
		return strings.Contains(event, load.LoaderID) && strings.Contains(event, `"name":"load"`)
	}) {
		b.receive()
	}
	t.Cleanup(func() {
		b.tab = "" // the browser answers, since the tab may be gone first
		b.send("Target.closeTarget", object{"targetId": target.TargetID})
	})
	return &b
}

// receive returns the next message, which it keeps if it is an event of the tab.
func (b *browser) receive() (m devtoolsMessage) {
	b.t.Helper()
	require.NoError(b.t, b.from.SetReadDeadline(time.Now().Add(browserPatience)))
	data, err := b.replies.ReadBytes(0)
	require.NoError(b.t, err, "Chromium did not answer")
	require.NoError(b.t, json.Unmarshal(bytes.TrimSuffix(data, []byte{0}), &m))
	if m.Method != "" && m.Tab == b.tab {
		b.events = append(b.events, m)
	}
	return m
}

func (b *browser) send(method string, params object) json.RawMessage {
	b.t.Helper()
	*b.sent++
	command, err := json.Marshal(struct {
		ID     int    `json:"id"`
		Tab    string `json:"sessionId,omitempty"`
		Method string `json:"method"`
		Params object `json:"params,omitempty"`
	}{*b.sent, b.tab, method, params})
	require.NoError(b.t, err)
	_, err = b.to.Write(append(command, 0))
	require.NoError(b.t, err)
	for {
		m := b.receive()
		if m.ID == *b.sent {
			require.Nil(b.t, m.Error, method)
			return m.Result
		}
	}
}

// devtools sends a command, and decodes its result.
func devtools[T any](b *browser, method string, params object) (result T) {
	b.t.Helper()
	require.NoError(b.t, json.Unmarshal(b.send(method, params), &result))
	return result
}

// heard returns the parameters of each event of the given kinds.
func (b *browser) heard(methods ...string) (params []string) {
	for _, event := range b.events {
		if slices.Contains(methods, event.Method) {
			params = append(params, string(event.Params))
		}
	}
	return params
}

// complaints returns the page's errors, the breaches of its policy and its dialogs.
func (b *browser) complaints() []string {
	return b.heard("Log.entryAdded", "Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Page.javascriptDialogOpening")
}

// evaluate returns the value of an expression, once the page has acted on what came before.
func evaluate[T any](b *browser, format string, args ...any) T {
	b.t.Helper()
	reply := devtools[struct {
		Result           struct{ Value T }
		ExceptionDetails json.RawMessage
	}](b, "Runtime.evaluate", object{"returnByValue": true, "awaitPromise": true,
		"expression": "new Promise(requestAnimationFrame).then(() => new Promise(r => setTimeout(r))).then(() => " + fmt.Sprintf(format, args...) + ")"})
	require.Empty(b.t, string(reply.ExceptionDetails))
	return reply.Result.Value
}

// visibleElements is a function of a selector, in the page.
const visibleElements = "(s => [...document.querySelectorAll(s)].filter(e => e.checkVisibility()))"

// visible returns the text of each element that matches a selector and can be seen.
func (b *browser) visible(selector string) []string {
	b.t.Helper()
	return evaluate[[]string](b, "%s(%q).map(e => e.innerText)", visibleElements, selector)
}

// focused returns the text of the element that has the focus, or else its id.
func (b *browser) focused() string {
	b.t.Helper()
	return evaluate[string](b, "document.activeElement.innerText || document.activeElement.id")
}

// click moves the mouse to the first visible match of a selector that holds the text, and clicks.
func (b *browser) click(selector, text string) {
	b.t.Helper()
	at := evaluate[struct{ X, Y float64 }](b, `{
		const e = %s(%q).find(e => e.innerText.includes(%q));
		e.scrollIntoView({block: "center"});
		const box = e.getClientRects()[0];
		return {x: box.x + box.width / 2, y: box.y + box.height / 2};
	}`, visibleElements, selector, text)
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		b.send("Input.dispatchMouseEvent", object{"type": kind, "x": at.X, "y": at.Y, "button": "left", "clickCount": 1})
	}
}

// press presses keys, each a character or a name such as "Enter".
func (b *browser) press(keys ...string) {
	b.t.Helper()
	codes := map[string]int{"Tab": 9, "Enter": 13, "Escape": 27, "ArrowUp": 38, "ArrowDown": 40}
	for _, key := range keys {
		typed := map[string]string{"Enter": "\r"}[key]
		if codes[key] == 0 {
			typed = key
		}
		b.send("Input.dispatchKeyEvent", object{"type": "keyDown", "key": key, "windowsVirtualKeyCode": codes[key], "text": typed})
		b.send("Input.dispatchKeyEvent", object{"type": "keyUp", "key": key, "windowsVirtualKeyCode": codes[key]})
	}
}

func (b *browser) resize(width int) {
	b.send("Emulation.setDeviceMetricsOverride", object{"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false})
}
