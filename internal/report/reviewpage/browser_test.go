package reviewpage_test

import (
	"bytes"
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"evolve/contracts"
	"evolve/internal/report/reviewpage"
	"evolve/trials/blind"
)

// A tab is a page open from disk in a real headless Chromium.
type tab struct {
	t         testing.TB
	ctx       context.Context
	url       string
	downloads string

	mu      sync.Mutex
	mishaps []string // requests, script errors and breaches of the policy
}

func findBrowser(t testing.TB) string {
	if path := os.Getenv("EVOLVE_BROWSER"); path != "" {
		return path
	}
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skip("needs a browser: put chromium on PATH, or set EVOLVE_BROWSER")
	return ""
}

func pageOf(t testing.TB, p *blind.Packet, reviewer contracts.Actor) []byte {
	t.Helper()
	var page bytes.Buffer
	if err := reviewpage.Write(&page, p, reviewer); err != nil {
		t.Fatal(err)
	}
	return page.Bytes()
}

// open shows a page. The test fails if, by its end, the page has requested
// anything, thrown an error or run into its own policy.
func open(t testing.TB, page []byte) *tab {
	t.Helper()
	// chromedp's defaults turn background networking off, and the sandbox off only for root.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findBrowser(t)), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.WindowSize(1280, 900))
	b := &tab{t: t, downloads: t.TempDir()}
	path := filepath.Join(t.TempDir(), "review.html")
	if err := os.WriteFile(path, page, 0o600); err != nil {
		t.Fatal(err)
	}
	b.url = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()

	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	b.ctx, cancel = chromedp.NewContext(ctx, chromedp.WithListener(b.watch))
	t.Cleanup(cancel)
	t.Cleanup(func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		for _, mishap := range b.mishaps {
			t.Error(mishap)
		}
	})
	_, err := chromedp.CallBrowser(b.ctx, browser.SetDownloadBehavior,
		browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: b.downloads})
	b.check(err)
	b.do(chromedp.Navigate(b.url))
	return b
}

func (b *tab) watch(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if e.Request.URL != b.url {
			b.mishaps = append(b.mishaps, "the page requested "+e.Request.URL)
		}
	case *runtime.EventExceptionThrown:
		b.mishaps = append(b.mishaps, "the script threw "+e.ExceptionDetails.Exception.Description)
	case *log.EventEntryAdded:
		if e.Entry.Level == log.EntryLevelError {
			b.mishaps = append(b.mishaps, "the browser logged "+e.Entry.Text)
		}
	}
}

func (b *tab) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	b.check(chromedp.Do(b.ctx, steps...))
}

// press types as a keyboard does, with the text in the key-down event.
// chromedp.KeyEvent sends the text apart, where preventDefault cannot stop it.
func (b *tab) press(keys ...string) {
	b.t.Helper()
	for _, r := range strings.Join(keys, "") {
		events := kb.Encode(r)
		down, up := *events[0], *events[len(events)-1]
		down.Text = events[1].Text
		for _, event := range []input.DispatchKeyEventParams{down, up} {
			_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, event)
			b.check(err)
		}
	}
}

func (b *tab) eval(expression string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	b.check(err)
	return value
}

func (b *tab) text(selector string) string {
	b.t.Helper()
	return b.eval("document.querySelector('" + selector + "').textContent")
}

func (b *tab) wantText(selector, want string) {
	b.t.Helper()
	if got := b.text(selector); !strings.Contains(got, want) {
		b.t.Fatalf("%s says %q, want %q", selector, got, want)
	}
}

// saved waits for the evaluation that the page is saving.
func (b *tab) saved(trialID string) *blind.Evaluation {
	b.t.Helper()
	for tick := time.Tick(20 * time.Millisecond); b.ctx.Err() == nil; <-tick {
		if text, _ := os.ReadFile(filepath.Join(b.downloads, trialID+".evaluation.json")); len(text) > 0 {
			e, err := blind.ReadEvaluation(text)
			b.check(err)
			return e
		}
	}
	b.t.Fatal("no evaluation was saved")
	return nil
}
