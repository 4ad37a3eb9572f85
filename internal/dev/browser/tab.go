package browser

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

const pageName = "page.html"

// A Tab is a page that is open from disk. Its methods end the test if the browser fails.
type Tab struct {
	T      testing.TB
	driver driver
	engine *Engine
	url    string
}

// Open shows a page in a new tab, which closes with the test.
func (e *Engine) Open(t testing.TB, page []byte) *Tab {
	t.Helper()
	b := &Tab{T: t, engine: e}
	b.url = b.save(page)
	return b.Again()
}

// save writes a page to disk, and returns its address.
func (b *Tab) save(page []byte) string {
	path := filepath.ToSlash(b.Write(pageName, page))
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(path, "/")}).String()
}

// Again opens the same file in another tab.
func (b *Tab) Again() *Tab {
	b.T.Helper()
	other := *b
	var err error
	other.driver, err = b.engine.newTab()
	b.check(err)
	b.T.Cleanup(other.driver.close)
	other.Resize(1280, 900)
	b.check(other.driver.navigate(b.url))
	return &other
}

func (b *Tab) check(err error) {
	b.T.Helper()
	if err != nil {
		b.T.Fatal(err)
	}
}

// Write makes a file that lasts as long as the test.
func (b *Tab) Write(name string, content []byte) (path string) {
	path = filepath.Join(b.T.TempDir(), name)
	b.check(os.WriteFile(path, content, 0o600))
	return path
}

// Download returns where the browser saves a file of this name.
func (b *Tab) Download(name string) string { return filepath.Join(b.engine.downloads, name) }

// Load goes on to another page.
func (b *Tab) Load(page []byte) { b.check(b.driver.navigate(b.save(page))) }

// Reload loads the page again.
func (b *Tab) Reload() { b.check(b.driver.reload()) }

// Back returns to the page before.
func (b *Tab) Back() { b.check(b.driver.back()) }

// Resize sets the size of the window's content, in pixels.
func (b *Tab) Resize(width, height int) { b.check(b.driver.resize(width, height)) }

// Keys types.
func (b *Tab) Keys(keys ...string) { b.check(b.driver.press(strings.Join(keys, ""))) }

// Choose picks a file in a file input.
func (b *Tab) Choose(selector, path string) { b.check(b.driver.choose(selector, path)) }

// Query returns the expression for the first element that a selector matches.
func Query(selector string) string { return "document.querySelector(" + strconv.Quote(selector) + ")" }

// ClickOn brings an element into view, and clicks its middle.
func (b *Tab) ClickOn(selector string) {
	b.T.Helper()
	var x, y int
	_, err := fmt.Sscan(b.Eval(`(e => {
		e.scrollIntoView({block: "nearest"});
		const box = e.getBoundingClientRect();
		return Math.round(box.x + box.width/2) + " " + Math.round(box.y + box.height/2);
	})(`+Query(selector)+`)`), &x, &y)
	b.check(err)
	b.check(b.driver.click(x, y))
}

// Eval returns the value of a JavaScript expression, as a string.
func (b *Tab) Eval(expression string) string {
	b.T.Helper()
	value, err := b.driver.evaluate("String(" + expression + ")")
	b.check(err)
	return value
}

// Text returns the text of an element.
func (b *Tab) Text(selector string) string {
	b.T.Helper()
	return b.Eval(Query(selector) + ".textContent")
}

// Eventually waits for what happens in the background, such as hashing, saving or word from another tab.
func Eventually(holds func() bool) bool {
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// Want waits until the expression's value contains want.
func (b *Tab) Want(expression, want string) {
	b.T.Helper()
	var got string
	var err error
	holds := func() bool {
		got, err = b.driver.evaluate("String(" + expression + ")")
		return err == nil && strings.Contains(got, want)
	}
	if !Eventually(holds) {
		b.T.Fatalf("%s is %q, want %q (%v)", expression, got, want, err)
	}
}

// WantText waits until an element's text contains want.
func (b *Tab) WantText(selector, want string) {
	b.T.Helper()
	b.Want(Query(selector)+".textContent", want)
}

// WantFit fails the test if the page scrolls sideways.
func (b *Tab) WantFit() {
	b.T.Helper()
	if over := b.Eval("document.documentElement.scrollWidth - document.documentElement.clientWidth"); over != "0" {
		b.T.Errorf("the page is %s pixels too wide", over)
	}
}

// Print returns the page as a PDF file.
func (b *Tab) Print() []byte {
	b.T.Helper()
	pdf, err := b.driver.print()
	b.check(err)
	return pdf
}

// Snap keeps a picture of the page in the folder that EVOLVE_SCREENSHOTS names, if it is set.
func (b *Tab) Snap(name string) {
	if dir := os.Getenv("EVOLVE_SCREENSHOTS"); dir != "" {
		image, err := b.driver.screenshot()
		b.check(err)
		b.check(os.WriteFile(filepath.Join(dir, name+"-"+b.engine.name+".png"), image, 0o600))
	}
}
