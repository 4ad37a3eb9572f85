// Package browser opens the pages that evolve writes in real, headless browsers, for tests.
package browser

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// A driver works one tab of a real, headless browser.
type driver interface {
	navigate(url string) error
	reload() error
	back() error
	resize(width, height int) error
	press(keys string) error
	click(x, y int) error
	choose(selector, path string) error // in a file input
	evaluate(expression string) (string, error)
	screenshot() ([]byte, error)
	print() ([]byte, error) // to PDF
	close()
}

// Keys that are not characters, by their codes in WebDriver.
const (
	TabKey    = "\ue004"
	Enter     = "\ue006"
	Escape    = "\ue00c"
	ArrowDown = "\ue015"
)

// An Engine is a browser. It starts when a test first needs it, and all tests share it.
type Engine struct {
	name     string
	programs []string
	start    func(ctx context.Context, program string, e *Engine) error

	downloads string
	newTab    func() (driver, error)
	stop      func()
	err       error

	mu      sync.Mutex
	mishaps []string // requests, script errors and breaches of the policy
}

var (
	chromium = &Engine{name: "chromium", programs: []string{cmp.Or(os.Getenv("EVOLVE_BROWSER"), "chromium"), "chromium-browser", "google-chrome"}, start: startChromium}
	firefox  = &Engine{name: "firefox", programs: []string{"firefox-esr", "firefox"}, start: startFirefox}
	engines  = []*Engine{chromium, firefox}
)

// browsing ends the browsers before the test binary's own time limit would leave them running.
var browsing context.Context

// Main runs a package's tests, and then ends the browsers that they started.
func Main(m *testing.M) {
	var cancel func()
	browsing, cancel = context.WithTimeout(context.Background(), 9*time.Minute)
	defer cancel()
	m.Run()
	for _, e := range engines {
		if e.stop != nil {
			e.stop()
			_ = os.RemoveAll(filepath.Dir(e.downloads))
		}
	}
}

// Each runs a test in each browser. It fails if a page requests anything,
// throws an error or runs into its own policy.
func Each(t *testing.T, test func(t *testing.T, e *Engine)) {
	for _, e := range engines {
		t.Run(e.name, func(t *testing.T) {
			e.need(t)
			test(t, e)
		})
	}
}

// Chromium is for a test or benchmark that one browser is enough for. It watches the page as Each does.
func Chromium(t testing.TB) *Engine {
	chromium.need(t)
	return chromium
}

func (e *Engine) need(t testing.TB) {
	if e.downloads == "" {
		e.err = e.launch(t)
	}
	if e.err != nil {
		t.Fatalf("starting %s: %v", e.name, e.err)
	}
	t.Cleanup(func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		for _, mishap := range e.mishaps {
			t.Error(mishap)
		}
		e.mishaps = nil
	})
}

func (e *Engine) launch(t testing.TB) error {
	for _, name := range e.programs {
		program, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		home, err := os.MkdirTemp("", "evolve-browser-")
		if err != nil {
			return err
		}
		e.downloads = filepath.Join(home, "downloads")
		if err := os.Mkdir(e.downloads, 0o700); err != nil {
			return err
		}
		return e.start(browsing, program, e)
	}
	t.Skipf("needs %s on PATH", e.programs[0])
	return nil
}

func (e *Engine) report(mishap string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.mishaps = append(e.mishaps, mishap)
}

func (e *Engine) requested(url string) {
	if !strings.HasSuffix(url, "/"+pageName) && !strings.HasPrefix(url, "blob:") && url != "data:," {
		e.report("the page requested " + url)
	}
}
