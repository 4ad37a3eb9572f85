package reviewpage_test

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"evolve/contracts"
	"evolve/internal/report/reviewpage"
	"evolve/trials/blind"
)

// seal gives each packet a salt of its own, since the tests share a browser's storage.
func seal(t testing.TB, spec *blind.Spec) (*blind.Packet, *blind.Sealed) {
	t.Helper()
	var salt blind.Salt
	_, _ = rand.Read(salt[:])
	p, s, err := blind.Seal(spec, salt, contracts.DefaultAlpha(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return p, s
}

func resolve(t *testing.T, p *blind.Packet, s *blind.Sealed, evaluations ...*blind.Evaluation) *blind.Result {
	t.Helper()
	r, _, err := blind.Resolve(p, s, evaluations...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func pageOf(t testing.TB, p *blind.Packet, reviewer contracts.Actor) []byte {
	t.Helper()
	var page bytes.Buffer
	if err := reviewpage.Write(&page, p, reviewer); err != nil {
		t.Fatal(err)
	}
	return page.Bytes()
}

const pageName = "review.html"

// A tab is a page that is open from disk.
type tab struct {
	driver
	t      testing.TB
	engine *engine
	url    string
}

func (e *engine) open(t testing.TB, page []byte) *tab {
	t.Helper()
	b := &tab{t: t, engine: e}
	b.url = fileURL(b.write(pageName, page))
	return b.again()
}

func fileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// again opens the same file in another tab.
func (b tab) again() *tab {
	b.t.Helper()
	var err error
	b.driver, err = b.engine.newTab()
	b.check(err)
	b.t.Cleanup(b.close)
	b.check(b.resize(1280, 900))
	b.check(b.navigate(b.url))
	return &b
}

func (b *tab) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *tab) write(name string, content []byte) (path string) {
	path = filepath.Join(b.t.TempDir(), name)
	b.check(os.WriteFile(path, content, 0o600))
	return path
}

func (b *tab) keys(keys ...string) {
	b.t.Helper()
	b.check(b.press(strings.Join(keys, "")))
}

func query(selector string) string { return "document.querySelector(" + strconv.Quote(selector) + ")" }

func (b *tab) clickOn(selector string) {
	b.t.Helper()
	var x, y int
	_, err := fmt.Sscan(b.eval(`(e => {
		e.scrollIntoView({block: "nearest"});
		const box = e.getBoundingClientRect();
		return Math.round(box.x + box.width/2) + " " + Math.round(box.y + box.height/2);
	})(`+query(selector)+`)`), &x, &y)
	b.check(err)
	b.check(b.click(x, y))
}

func (b *tab) eval(expression string) string {
	b.t.Helper()
	value, err := b.evaluate("String(" + expression + ")")
	b.check(err)
	return value
}

func (b *tab) text(selector string) string {
	b.t.Helper()
	return b.eval(query(selector) + ".textContent")
}

// eventually waits for what happens in the background, such as hashing, saving or word from another tab.
func eventually(holds func() bool) bool {
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// want waits until the expression's value contains want.
func (b *tab) want(expression, want string) {
	b.t.Helper()
	var got string
	var err error
	if !eventually(func() bool {
		got, err = b.evaluate("String(" + expression + ")")
		return err == nil && strings.Contains(got, want)
	}) {
		b.t.Fatalf("%s is %q, want %q (%v)", expression, got, want, err)
	}
}

func (b *tab) wantText(selector, want string) {
	b.t.Helper()
	b.want(query(selector)+".textContent", want)
}

// wantMarks takes the position, and each answer's score and note: "Case 1 of 4|7:fine|:".
func (b *tab) wantMarks(want string) {
	b.t.Helper()
	b.want(`"<" + [position.textContent, ...[...document.querySelectorAll(".answer")].map(card =>
		(card.querySelector(".marks [aria-pressed=true]")?.value ?? "") + ":" + card.querySelector(".notes").value)].join("|") + ">"`, "<"+want+">")
}

// saved waits for the file of this name that the page is saving.
func (b *tab) saved(name string) (e *blind.Evaluation, path string) {
	b.t.Helper()
	path = filepath.Join(b.engine.downloads, name)
	var err error
	eventually(func() bool {
		var text []byte
		text, err = os.ReadFile(path)
		if err == nil {
			e, err = blind.ReadEvaluation(text)
		}
		return err == nil
	})
	b.check(err)
	return e, path
}

func (b *tab) evaluation(p *blind.Packet) *blind.Evaluation {
	b.t.Helper()
	e, _ := b.saved(reviewpage.EvaluationName(p.TrialID, p.Commitment, contracts.Actor{}))
	return e
}

// scoreByReading scores the case on show as a reviewer would who prefers the
// new answer: 10 for that, and 1 for the other.
func (b *tab) scoreByReading() {
	b.t.Helper()
	for range 2 {
		b.keys(b.scoreOfActive(), enter)
	}
}

func (b *tab) scoreOfActive() string {
	if strings.HasPrefix(b.text(".answer.active .text"), "new") {
		return "t"
	}
	return "1"
}

// snap keeps a picture of the page in the folder that EVOLVE_SCREENSHOTS names, if it is set.
func (b *tab) snap(name string) {
	if dir := os.Getenv("EVOLVE_SCREENSHOTS"); dir != "" {
		image, err := b.screenshot()
		b.check(err)
		b.check(os.WriteFile(filepath.Join(dir, name+"-"+b.engine.name+".png"), image, 0o600))
	}
}
