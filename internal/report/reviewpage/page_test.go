package reviewpage_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"evolve/contracts"
	"evolve/internal/report/reviewpage"
	"evolve/trials/blind"
	"evolve/trials/blind/blindtest"
)

func seal(t testing.TB, spec *blind.Spec, salt byte) (*blind.Packet, *blind.Sealed) {
	t.Helper()
	p, s, err := blind.Seal(spec, blind.Salt{salt}, contracts.DefaultAlpha(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return p, s
}

func resolve(t *testing.T, p *blind.Packet, s *blind.Sealed, e *blind.Evaluation) *blind.Result {
	t.Helper()
	r, _, err := blind.Resolve(p, s, e)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// scoreByReading scores the case on show as a reviewer would who prefers the
// new answer: 10 for that, and 1 for the other.
func (b *tab) scoreByReading() {
	b.t.Helper()
	for range 2 {
		score := "1"
		if strings.HasPrefix(b.text(".answer.active .text"), "new") {
			score = "10"
		}
		b.press(score, kb.Enter)
	}
}

func TestReviewByKeyboard(t *testing.T) {
	p, s := seal(t, blindtest.Spec(6), 1)
	b := open(t, pageOf(t, p, contracts.Actor{}))

	b.scoreByReading()
	b.press("n", "sees 2 cases, j & k", kb.Escape) // keys in a note are no commands
	b.scoreByReading()
	b.press("3x", kb.Enter) // an abstention drops the score before it
	b.press("7")

	b.do(chromedp.Reload())
	b.wantText("#position", "Case 4 of 6")
	b.wantText("#done", "3 of 6 done")
	b.wantText(".answer.active .anchor", "Good")

	b.press("j")
	b.scoreByReading()
	b.scoreByReading()
	b.wantText("#summary", "1 case is unfinished")
	b.press(kb.Enter)
	b.wantText("#position", "Case 4 of 6")
	b.scoreByReading()
	b.press("s", "Judge", kb.Tab, "other-vendor", kb.Enter)

	e := b.saved(p.TrialID)
	r := resolve(t, p, s, e)
	if r.Decision != "SHADOW_ACCEPTED" || r.Wins != 5 || !r.Cases[2].Abstained || r.Metrics.Delta != 9 || r.Evaluator != blindtest.Judge() {
		t.Errorf("got %+v", r)
	}
	if notes := e.Cases[1].A.Notes; notes != "sees 2 cases, j & k" {
		t.Errorf("the note is %q", notes)
	}
}

func TestCriticalFlagVetoes(t *testing.T) {
	p, s := seal(t, blindtest.Spec(1), 1)
	b := open(t, pageOf(t, p, blindtest.Judge()))
	candidate := map[blind.Arm]string{blind.Candidate: "a", blind.Baseline: "b"}[s.Mappings["case-1"].A]
	b.press("a10b10", candidate, "c", "s", kb.Enter)
	if r := resolve(t, p, s, b.saved(p.TrialID)); !r.Veto || r.Metrics.BaselineCritical != 0 {
		t.Errorf("got %+v", r)
	}
}

func TestOutcomeReview(t *testing.T) {
	p, s := seal(t, blindtest.OutcomeSpec(4), 1)
	b := open(t, pageOf(t, p, blindtest.Judge()))
	for i, c := range p.Cases {
		yes := kb.Tab + " "
		b.press("a", yes, yes, yes, kb.Tab, strings.ToUpper(string(contracts.Sum([]byte(c.AnswerA)))), kb.Escape)
		b.press("b", yes, yes, yes)

		artifact := filepath.Join(t.TempDir(), "artifact")
		b.check(os.WriteFile(artifact, []byte(c.AnswerB), 0o600))
		b.do(chromedp.SetUploadFiles(chromedp.CSS(".answer.active [type=file]"), []string{artifact}))
		_, err := chromedp.Run(b.ctx, chromedp.PollFunction[bool](`() => document.querySelector(".answer.active .digest").value !== ""`))
		b.check(err)

		b.wantText("#done", fmt.Sprint(i, " of 4 done"))
		b.press("a")
		b.scoreByReading()
	}
	b.press(kb.Enter)
	if r := resolve(t, p, s, b.saved(p.TrialID)); r.Decision != "SHADOW_ACCEPTED" || !r.Outcome.Enabled {
		t.Errorf("got %+v", r)
	}
}

func TestMarkupInAnswersStaysText(t *testing.T) {
	remote := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("the page fetched %s", r.URL) }))
	defer remote.Close()
	lines := []string{
		`</script><script>document.title = "ran"</script>`,
		`<img src="missing.png" onerror="document.title = 'ran'">`,
		`[click](javascript:document.title='ran') <javascript:document.title='ran'>`,
		`![picture](picture.png) ![remote](` + remote.URL + `/a.png) <img src="` + remote.URL + `/b.png">`,
		`<iframe src="frame.html"></iframe><link rel="stylesheet" href="style.css"><style>body { display: none }</style>`,
		`[hidden]: note.html "a definition"`,
		`<!-- a comment --> {{script}} <!--<script>`,
	}
	text := strings.Join(lines, "\n\n") + "\n\n**bold**\n\n| a |\n|--:|\n| 1 |\n\n```\" onclick=\"x\ncode\n```"
	spec := blindtest.Spec(1)
	c := &spec.Cases[0]
	c.Prompt, c.Expected, c.BaselineAnswer, c.CandidateAnswer = text, text, text, text+"\n\n."
	p, _ := seal(t, spec, 1)
	b := open(t, pageOf(t, p, contracts.Actor{}))

	for _, line := range lines {
		for _, selector := range []string{"#prompt", "#expected", ".answer .text", ".answer + .answer .text"} {
			b.wantText(selector, line)
		}
	}
	made := b.eval(`[...new Set([...document.querySelectorAll(".text *")].flatMap(e => [e.localName, ...e.getAttributeNames()]))].sort()`)
	if made != "align,class,code,p,pre,strong,table,tbody,td,th,thead,tr" {
		t.Errorf("the answers made these elements and attributes: %s", made)
	}
	b.press("r")
	if raw := b.text(".answer .text"); raw != p.Cases[0].AnswerA {
		t.Errorf("the raw text is %q", raw)
	}
	if title := b.eval("document.title"); title != "Blind review: trial-1" {
		t.Errorf("the title is %q", title)
	}
}

func TestNarrowScreenDoesNotScrollSideways(t *testing.T) {
	spec := blindtest.OutcomeSpec(1)
	long := strings.Repeat("w", 100)
	spec.TrialID, spec.Cases[0].ID = long, long
	spec.Cases[0].CandidateAnswer = long + "\n\n    " + long + "\n\n| " + long + " | b |\n|-|-|"
	p, _ := seal(t, spec, 1)
	b := open(t, pageOf(t, p, contracts.Actor{}))
	b.do(chromedp.EmulateViewport(340, 700))
	if over := b.eval("document.documentElement.scrollWidth - document.documentElement.clientWidth"); over != "0" {
		t.Errorf("the page is %s pixels too wide", over)
	}
}

func TestPageThatWasCutShortSaysSo(t *testing.T) {
	p, _ := seal(t, blindtest.Spec(4), 1)
	page := pageOf(t, p, contracts.Actor{})
	open(t, page[:bytes.Index(page, []byte("new 3"))]).wantText("#done", "cut short")
}

// Apart from the answers and the commitment, every sealing gives the same page.
func TestPageHoldsNothingOfTheMapping(t *testing.T) {
	spec, forms := blindtest.OutcomeSpec(40), map[string]bool{}
	for salt := range 200 {
		p, _ := seal(t, spec, byte(salt))
		forms[strings.NewReplacer(string(p.Commitment), "", "new ", "old ").Replace(string(pageOf(t, p, contracts.Actor{})))] = true
	}
	if len(forms) != 1 {
		t.Errorf("%d different pages", len(forms))
	}
	for form := range forms {
		c := spec.Cases[0]
		for _, secret := range []string{"candidate", "maker", "laptop", string(c.BaselineArtifact), string(c.CandidateArtifact)} {
			if strings.Contains(form, secret) {
				t.Errorf("the page says %q", secret)
			}
		}
		if blocks := strings.Count(form, `<script type="application/json"`); blocks != 41 {
			t.Errorf("%d data blocks, want 41", blocks)
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	p, _ := seal(b, blindtest.LongSpec(1000), 1)
	for b.Loop() {
		if err := reviewpage.Write(io.Discard, p, contracts.Actor{}); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkBrowser times the page of 1,000 cases with 20 KB answers.
func BenchmarkBrowser(b *testing.B) {
	p, _ := seal(b, blindtest.LongSpec(1000), 1)
	tab := open(b, pageOf(b, p, contracts.Actor{}))
	for _, step := range []struct {
		name   string
		action chromedp.Action[chromedp.Void]
	}{
		{"load", chromedp.Reload()},
		{"score", chromedp.KeyEvent("5")},
		{"next-case", chromedp.KeyEvent("j")},
	} {
		b.Run(step.name, func(b *testing.B) {
			for b.Loop() {
				tab.do(step.action)
				tab.eval("document.body.offsetHeight") // waits for layout
			}
		})
	}
}
