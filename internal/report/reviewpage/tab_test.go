package reviewpage_test

import (
	"bytes"
	"crypto/rand"
	"os"
	"strings"
	"testing"

	"evolve/internal/dev/browser"

	"evolve/contracts"
	"evolve/internal/report/reviewpage"
	"evolve/trials/blind"
	"evolve/trials/blind/blindtest"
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

func resolve(t *testing.T, p *blind.Packet, s *blind.Sealed, evaluations ...*blind.Evaluation) *blind.Resolution {
	t.Helper()
	r, _, err := blindtest.Resolve(p, s, evaluations...)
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

func TestMain(m *testing.M) { browser.Main(m) }

// A tab is an open review page.
type tab struct{ *browser.Tab }

func open(t testing.TB, e *browser.Engine, page []byte) *tab { return &tab{e.Open(t, page)} }

// wantMarks takes the position, and each answer's score and note: "Case 1 of 4|7:fine|:".
func (b *tab) wantMarks(want string) {
	b.T.Helper()
	b.Want(`"<" + [position.textContent, ...[...document.querySelectorAll(".answer")].map(card =>
		(card.querySelector(".marks [aria-pressed=true]")?.value ?? "") + ":" + card.querySelector(".notes").value)].join("|") + ">"`, "<"+want+">")
}

// saved waits for the file of this name that the page is saving.
func (b *tab) saved(name string) (e *blind.Evaluation, path string) {
	b.T.Helper()
	path = b.Download(name)
	var err error
	browser.Eventually(func() bool {
		var text []byte
		text, err = os.ReadFile(path)
		if err == nil {
			e, err = blind.ReadEvaluation(text)
		}
		return err == nil
	})
	if err != nil {
		b.T.Fatal(err)
	}
	return e, path
}

func (b *tab) evaluation(p *blind.Packet) *blind.Evaluation {
	b.T.Helper()
	e, _ := b.saved(reviewpage.EvaluationName(p.TrialID, p.Commitment, contracts.Actor{}))
	return e
}

// scoreByReading scores the case on show as a reviewer would who prefers the
// new answer: 10 for that, and 1 for the other.
func (b *tab) scoreByReading() {
	b.T.Helper()
	for range 2 {
		b.Keys(b.scoreOfActive(), browser.Enter)
	}
}

func (b *tab) scoreOfActive() string {
	if strings.HasPrefix(b.Text(".answer.active .text"), "new") {
		return "t"
	}
	return "1"
}
