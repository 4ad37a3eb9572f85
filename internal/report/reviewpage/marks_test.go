package reviewpage_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"evolve/internal/dev/browser"
	"evolve/trials"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/report/reviewpage"
	"evolve/trials/blind"
	"evolve/trials/blind/blindtest"
)

func TestReviewByKeyboard(t *testing.T) {
	browser.Each(t, func(t *testing.T, e *browser.Engine) {
		p, s := seal(t, blindtest.Spec(5))
		b := open(t, e, pageOf(t, p, contracts.Actor{}))
		b.Keys("n", "2 j & k", browser.Escape) // keys in a note are no commands
		b.scoreByReading()
		b.Keys("3x", browser.Enter) // an abstention drops the score before it
		b.Keys("7", browser.Enter)

		b.Reload()
		b.wantMarks("Case 3 of 5|7:|:")
		b.WantText("#done", "2 of 5 done")
		b.WantText(".answer.active:focus h3", "Answer B")

		b.Keys("j")
		b.scoreByReading()
		b.scoreByReading()
		b.WantText("#summary", "1 case is unfinished")
		b.Keys(browser.Enter)
		b.WantText("#position", "Case 3 of 5")
		b.scoreByReading()
		b.Keys("s", "Judge", browser.TabKey, "ai", browser.Enter)

		evaluation := b.evaluation(p)
		r := resolve(t, p, s, evaluation)
		if r.Decision != "SHADOW_ACCEPTED" || r.Wins != 4 || !r.Cases[1].Abstained || r.Metrics.Delta != 9 || r.Evaluator.String() != "judge@ai" {
			t.Errorf("got %+v", r)
		}
		if notes := evaluation.Cases[0].A.Notes; notes != "2 j & k" {
			t.Errorf("the note is %q", notes)
		}
	})
}

func TestScoresAreWhatWasMeant(t *testing.T) {
	browser.Each(t, func(t *testing.T, e *browser.Engine) {
		p, s := seal(t, blindtest.LongSpec(1))
		b := open(t, e, pageOf(t, p, blindtest.Judge()))
		b.ClickOn(`.answer [value="7"]`)
		b.Keys(browser.ArrowDown, browser.ArrowDown)
		b.Want("scrollY > 0", "true")
		b.wantMarks("Case 1 of 1|7:|:")

		b.Keys(browser.Enter, "1")
		time.Sleep(700 * time.Millisecond) // long enough to have seen the 1
		b.Keys("0")
		b.wantMarks("Case 1 of 1|7:|0:")
		// A busy machine could space real keys too far apart.
		b.Eval(`[..."10"].map(key => new KeyboardEvent("keydown", {key, bubbles: true})).map(e => document.activeElement.dispatchEvent(e))`)
		b.wantMarks("Case 1 of 1|7:|10:")

		candidate := map[trials.Arm]string{trials.CandidateArm: "a", trials.BaselineArm: "b"}[s.Mappings["case-1"].A]
		b.Keys(candidate, "c", "s", browser.Enter)
		if r := resolve(t, p, s, b.evaluation(p)); !r.Veto || r.Metrics.BaselineCritical != 0 {
			t.Errorf("got %+v", r)
		}
	})
}

func TestMarksStayWithTheirCaseAndPacket(t *testing.T) {
	browser.Each(t, func(t *testing.T, e *browser.Engine) {
		p, _ := seal(t, blindtest.Spec(3))
		first := open(t, e, pageOf(t, p, contracts.Actor{}))
		first.Keys("3n", "one", browser.Escape)
		title := first.Eval("document.title")

		// While the first tab is at another packet of the same trial, a second tab works on.
		other, _ := seal(t, blindtest.Spec(3))
		first.Load(pageOf(t, other, contracts.Actor{}))
		first.wantMarks("Case 1 of 3|:|:")
		if first.Eval("document.title") == title {
			t.Errorf("two packets have the title %q", title)
		}
		second := &tab{first.Again()}
		second.wantMarks("Case 1 of 3|3:one|:")
		second.Keys("b5", "j8n", "two", browser.Escape)

		first.Back()
		first.wantMarks("Case 1 of 3|3:one|5:")
		first.Keys("a4")
		first.Reload()
		first.wantMarks("Case 1 of 3|4:one|5:")
		second.wantMarks("Case 2 of 3|8:two|:")
		second.Keys("k")
		second.wantMarks("Case 1 of 3|4:one|5:")
		first.Keys("b6")
		second.wantMarks("Case 1 of 3|4:one|6:")

		// A restart cannot be driven. It restores fields as Back does, unless they forbid it.
		first.Want(`[...document.querySelectorAll("input, textarea, select")].every(e => e.getAttribute("autocomplete") === "off")`, "true")
	})
}

func TestUnfinishedWorkIsSavedAndLoaded(t *testing.T) {
	browser.Each(t, func(t *testing.T, e *browser.Engine) {
		p, s := seal(t, blindtest.Spec(3))
		b := open(t, e, pageOf(t, p, blindtest.Judge()))
		b.Keys("3n", "one", browser.Escape, "b4j", "5s")
		b.Snap("save")
		b.ClickOn("#download")
		work, path := b.saved(fmt.Sprintf("trial-1.%s.unfinished.json", p.Commitment.Short()))
		if _, _, err := blindtest.Resolve(p, s, work); !fault.Is(err, "incomplete-evaluation") || !work.Unfinished {
			t.Errorf("resolving unfinished work: %v", err)
		}

		b.Eval("localStorage.clear()")
		b.Reload()
		b.Keys("9")
		b.Choose("#load-file", path)
		b.WantText("#loaded", "Loaded the marks of 1 case. In 1 case, first case-2, the file and this page differ")
		b.wantMarks("Case 2 of 3|9:|:")
		b.Snap("load")
		b.ClickOn("#replace")
		b.wantMarks("Case 2 of 3|5:|:")
		b.Keys(browser.Enter, "k")
		b.wantMarks("Case 1 of 3|3:one|4:")

		other, _ := seal(t, blindtest.Spec(3))
		b.Load(pageOf(t, other, contracts.Actor{}))
		b.Choose("#load-file", path)
		b.WantText("#loaded", "is for another packet")
		b.Choose("#load-file", b.Write("cut.json", []byte(`{"trial_id`)))
		b.WantText("#loaded", "cut.json is not JSON")
		b.wantMarks("Case 1 of 3|:|:")
	})
}

func TestOutcomeReview(t *testing.T) {
	browser.Each(t, func(t *testing.T, e *browser.Engine) {
		p, s := seal(t, blindtest.OutcomeSpec(5))
		b := open(t, e, pageOf(t, p, blindtest.Judge()))
		examine := func(artifact string) {
			b.Choose(".answer.active [type=file]", b.Write("artifact", []byte(artifact)))
		}
		first := p.Cases[0]
		b.Keys("x")
		b.WantText(".answer .anchor", "still needs its outcome")
		b.Keys(browser.Enter, "yyy", strings.ToUpper(string(contracts.Sum([]byte(first.AnswerA)))))
		b.WantText(".answer .fit", "the right artifact")
		b.Keys(browser.Enter, browser.Enter, "yyy")
		examine(first.AnswerA)
		b.WantText(".answer.active .fit", "the other answer’s")
		examine("something else")
		b.WantText(".answer.active .fit", "not the artifact")
		b.WantText("#done", "0 of 5 done")
		b.Snap("outcome")
		examine(first.AnswerB)
		b.WantText("#done", "1 of 5 done")
		b.Keys(browser.Enter)

		for _, c := range p.Cases[1:] {
			for _, artifact := range []string{c.AnswerA, c.AnswerB} {
				b.Keys(b.scoreOfActive(), browser.Enter, "yyy")
				examine(artifact)
				b.WantText(".answer.active .fit", "the right artifact")
				b.Keys(browser.Enter)
			}
		}
		b.Keys(browser.Enter)
		if r := resolve(t, p, s, b.evaluation(p)); r.Decision != "SHADOW_ACCEPTED" || !r.Outcome.Enabled || r.Ties != 1 {
			t.Errorf("got %+v", r)
		}
		b.Keys(browser.Escape, "a", browser.Enter, "us")
		b.WantText("#unknown:not([hidden])", "“Unknown” in 1 case")
	})
}

func TestPanellistsShareABrowserAndNoMarks(t *testing.T) {
	browser.Each(t, func(t *testing.T, e *browser.Engine) {
		spec := blindtest.Spec(1)
		spec.Panel = blindtest.Panel(2)
		p, s := seal(t, spec)
		b := open(t, e, pageOf(t, p, contracts.Actor{}))
		b.Snap("panel")
		var evaluations []*blind.Evaluation
		for i, member := range p.Panel {
			b.ClickOn(fmt.Sprintf("#members :nth-child(%d)", i+1))
			b.wantMarks("Case 1 of 1|:|:")
			b.scoreByReading()
			b.Keys(browser.Enter)
			evaluation, _ := b.saved(reviewpage.EvaluationName(p.TrialID, p.Commitment, member))
			evaluations = append(evaluations, evaluation)
			b.Reload()
			b.ClickOn("#me")
		}
		if r := resolve(t, p, s, evaluations...); r.Wins != 1 || r.Panel.Agreement.Unanimous != 1 {
			t.Errorf("got %+v", r)
		}
	})
}
