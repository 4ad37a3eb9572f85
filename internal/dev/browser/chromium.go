package browser

import (
	"context"
	"strings"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// startChromium drives it by its DevTools protocol.
func startChromium(ctx context.Context, program string, e *Engine) error {
	// chromedp's defaults turn background networking off, and the sandbox off only for root.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("hide-scrollbars", false))
	ctx, stop := chromedp.NewExecAllocator(ctx, options...)
	ctx, _ = chromedp.NewContext(ctx)
	e.stop = stop
	e.newTab = func() (driver, error) {
		tab, closeTab := chromedp.NewContext(ctx, chromedp.WithNewWindow(true), chromedp.WithListener(func(event any) { watchChromium(e, event) }))
		return chromiumTab{tab, closeTab}, chromedp.Do(tab)
	}
	_, err := chromedp.CallBrowser(ctx, browser.SetDownloadBehavior,
		browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: e.downloads})
	return err
}

func watchChromium(e *Engine, event any) {
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		e.requested(event.Request.URL)
	case *runtime.EventExceptionThrown:
		e.report("the script threw " + event.ExceptionDetails.Exception.Description)
	case *log.EventEntryAdded:
		if event.Entry.Level == log.EntryLevelError {
			e.report("the browser logged " + event.Entry.Text)
		}
	}
}

type chromiumTab struct {
	ctx      context.Context
	closeTab func()
}

func (c chromiumTab) close()                    { c.closeTab() }
func (c chromiumTab) navigate(url string) error { return chromedp.Do(c.ctx, chromedp.Navigate(url)) }
func (c chromiumTab) reload() error             { return chromedp.Do(c.ctx, chromedp.Reload()) }
func (c chromiumTab) click(x, y int) error {
	return chromedp.Do(c.ctx, chromedp.MouseClickXY(float64(x), float64(y)))
}

func (c chromiumTab) back() error { return chromedp.Do(c.ctx, chromedp.NavigateBack()) }

func (c chromiumTab) resize(width, height int) error {
	return chromedp.Do(c.ctx, chromedp.EmulateViewport(int64(width), int64(height)))
}

func (c chromiumTab) choose(selector, path string) error {
	return chromedp.Do(c.ctx, chromedp.SetUploadFiles(chromedp.CSS(selector), []string{path}))
}

func (c chromiumTab) evaluate(expression string) (string, error) {
	return chromedp.Run(c.ctx, chromedp.Evaluate[string](expression))
}

func (c chromiumTab) screenshot() ([]byte, error) {
	return chromedp.Run(c.ctx, chromedp.CaptureScreenshot())
}

func (c chromiumTab) print() ([]byte, error) {
	printed, err := chromedp.Call(c.ctx, page.PrintToPDF, page.PrintToPDFParams{})
	return printed.Data, err
}

// press types as a keyboard does, with the text in the key-down event.
// chromedp.KeyEvent sends the text apart, where preventDefault cannot stop it.
func (c chromiumTab) press(keys string) error {
	for _, r := range strings.NewReplacer(Enter, kb.Enter, TabKey, kb.Tab, Escape, kb.Escape, ArrowDown, kb.ArrowDown).Replace(keys) {
		events := kb.Encode(r)
		down, up := *events[0], *events[len(events)-1]
		down.Text = events[1].Text
		for _, event := range []input.DispatchKeyEventParams{down, up} {
			if _, err := chromedp.Call(c.ctx, input.DispatchKeyEvent, event); err != nil {
				return err
			}
		}
	}
	return nil
}
