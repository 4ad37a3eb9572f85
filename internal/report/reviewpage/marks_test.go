package reviewpage_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/report/reviewpage"
	"evolve/trials/blind"
	"evolve/trials/blind/blindtest"
)

func TestReviewByKeyboard(t *testing.T) {
	inBrowsers(t, func(t *testing.T, e *engine) {
		p, s := seal(t, blindtest.Spec(5))
		b := e.open(t, pageOf(t, p, contracts.Actor{}))
		b.keys("n", "2 j & k", escape) // keys in a note are no commands
		b.scoreByReading()
		b.keys("3x", enter) // an abstention drops the score before it
		b.keys("7", enter)

		b.check(b.reload())
		b.wantMarks("Case 3 of 5|7:|:")
		b.wantText("#done", "2 of 5 done")
		b.wantText(".answer.active:focus h3", "Answer B")

		b.keys("j")
		b.scoreByReading()
		b.scoreByReading()
		b.wantText("#summary", "1 case is unfinished")
		b.keys(enter)
		b.wantText("#position", "Case 3 of 5")
		b.scoreByReading()
		b.keys("s", "Judge", tabKey, "ai", enter)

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
	inBrowsers(t, func(t *testing.T, e *engine) {
		p, s := seal(t, blindtest.LongSpec(1))
		b := e.open(t, pageOf(t, p, blindtest.Judge()))
		b.clickOn(`.answer [value="7"]`)
		b.keys(arrowDown, arrowDown)
		b.want("scrollY > 0", "true")
		b.wantMarks("Case 1 of 1|7:|:")

		b.keys(enter, "1")
		time.Sleep(700 * time.Millisecond) // long enough to have seen the 1
		b.keys("0")
		b.wantMarks("Case 1 of 1|7:|0:")
		// A busy machine could space real keys too far apart.
		b.eval(`[..."10"].map(key => new KeyboardEvent("keydown", {key, bubbles: true})).map(e => document.activeElement.dispatchEvent(e))`)
		b.wantMarks("Case 1 of 1|7:|10:")

		candidate := map[blind.Arm]string{blind.Candidate: "a", blind.Baseline: "b"}[s.Mappings["case-1"].A]
		b.keys(candidate, "c", "s", enter)
		if r := resolve(t, p, s, b.evaluation(p)); !r.Veto || r.Metrics.BaselineCritical != 0 {
			t.Errorf("got %+v", r)
		}
	})
}

func TestMarksStayWithTheirCaseAndPacket(t *testing.T) {
	inBrowsers(t, func(t *testing.T, e *engine) {
		p, _ := seal(t, blindtest.Spec(3))
		first := e.open(t, pageOf(t, p, contracts.Actor{}))
		first.keys("3n", "one", escape)
		title := first.eval("document.title")

		// While the first tab is at another packet of the same trial, a second tab works on.
		other, _ := seal(t, blindtest.Spec(3))
		first.check(first.navigate(fileURL(first.write(pageName, pageOf(t, other, contracts.Actor{})))))
		first.wantMarks("Case 1 of 3|:|:")
		if first.eval("document.title") == title {
			t.Errorf("two packets have the title %q", title)
		}
		second := first.again()
		second.wantMarks("Case 1 of 3|3:one|:")
		second.keys("b5", "j8n", "two", escape)

		first.check(first.back())
		first.wantMarks("Case 1 of 3|3:one|5:")
		first.keys("a4")
		first.check(first.reload())
		first.wantMarks("Case 1 of 3|4:one|5:")
		second.wantMarks("Case 2 of 3|8:two|:")
		second.keys("k")
		second.wantMarks("Case 1 of 3|4:one|5:")
		first.keys("b6")
		second.wantMarks("Case 1 of 3|4:one|6:")

		// A restart cannot be driven. It restores fields as Back does, unless they forbid it.
		first.want(`[...document.querySelectorAll("input, textarea, select")].every(e => e.getAttribute("autocomplete") === "off")`, "true")
	})
}

func TestUnfinishedWorkIsSavedAndLoaded(t *testing.T) {
	inBrowsers(t, func(t *testing.T, e *engine) {
		p, s := seal(t, blindtest.Spec(3))
		b := e.open(t, pageOf(t, p, blindtest.Judge()))
		b.keys("3n", "one", escape, "b4j", "5s")
		b.snap("save")
		b.clickOn("#download")
		work, path := b.saved(fmt.Sprintf("trial-1.%s.unfinished.json", p.Commitment.Short()))
		if _, _, err := blind.Resolve(p, s, work); !fault.Is(err, "incomplete-evaluation") || !work.Unfinished {
			t.Errorf("resolving unfinished work: %v", err)
		}

		b.eval("localStorage.clear()")
		b.check(b.reload())
		b.keys("9")
		b.check(b.choose("#load-file", path))
		b.wantText("#loaded", "Loaded the marks of 1 case. In 1 case, first case-2, the file and this page differ")
		b.wantMarks("Case 2 of 3|9:|:")
		b.snap("load")
		b.clickOn("#replace")
		b.wantMarks("Case 2 of 3|5:|:")
		b.keys(enter, "k")
		b.wantMarks("Case 1 of 3|3:one|4:")

		other, _ := seal(t, blindtest.Spec(3))
		b.check(b.navigate(fileURL(b.write(pageName, pageOf(t, other, contracts.Actor{})))))
		b.check(b.choose("#load-file", path))
		b.wantText("#loaded", "is for another packet")
		b.check(b.choose("#load-file", b.write("cut.json", []byte(`{"trial_id`))))
		b.wantText("#loaded", "cut.json is not JSON")
		b.wantMarks("Case 1 of 3|:|:")
	})
}

func TestOutcomeReview(t *testing.T) {
	inBrowsers(t, func(t *testing.T, e *engine) {
		p, s := seal(t, blindtest.OutcomeSpec(5))
		b := e.open(t, pageOf(t, p, blindtest.Judge()))
		examine := func(artifact string) {
			b.check(b.choose(".answer.active [type=file]", b.write("artifact", []byte(artifact))))
		}
		first := p.Cases[0]
		b.keys("x")
		b.wantText(".answer .anchor", "still needs its outcome")
		b.keys(enter, "yyy", strings.ToUpper(string(contracts.Sum([]byte(first.AnswerA)))))
		b.wantText(".answer .fit", "the right artifact")
		b.keys(enter, enter, "yyy")
		examine(first.AnswerA)
		b.wantText(".answer.active .fit", "the other answer’s")
		examine("something else")
		b.wantText(".answer.active .fit", "not the artifact")
		b.wantText("#done", "0 of 5 done")
		b.snap("outcome")
		examine(first.AnswerB)
		b.wantText("#done", "1 of 5 done")
		b.keys(enter)

		for _, c := range p.Cases[1:] {
			for _, artifact := range []string{c.AnswerA, c.AnswerB} {
				b.keys(b.scoreOfActive(), enter, "yyy")
				examine(artifact)
				b.wantText(".answer.active .fit", "the right artifact")
				b.keys(enter)
			}
		}
		b.keys(enter)
		if r := resolve(t, p, s, b.evaluation(p)); r.Decision != "SHADOW_ACCEPTED" || !r.Outcome.Enabled || r.Ties != 1 {
			t.Errorf("got %+v", r)
		}
		b.keys(escape, "a", enter, "us")
		b.wantText("#unknown:not([hidden])", "“Unknown” in 1 case")
	})
}

func TestPanellistsShareABrowserAndNoMarks(t *testing.T) {
	inBrowsers(t, func(t *testing.T, e *engine) {
		spec := blindtest.Spec(1)
		spec.Panel = blindtest.Panel(2)
		p, s := seal(t, spec)
		b := e.open(t, pageOf(t, p, contracts.Actor{}))
		b.snap("panel")
		var evaluations []*blind.Evaluation
		for i, member := range p.Panel {
			b.clickOn(fmt.Sprintf("#members :nth-child(%d)", i+1))
			b.wantMarks("Case 1 of 1|:|:")
			b.scoreByReading()
			b.keys(enter)
			evaluation, _ := b.saved(reviewpage.EvaluationName(p.TrialID, p.Commitment, member))
			evaluations = append(evaluations, evaluation)
			b.check(b.reload())
			b.clickOn("#me")
		}
		if r := resolve(t, p, s, evaluations...); r.Wins != 1 || r.Panel.Agreement.Unanimous != 1 {
			t.Errorf("got %+v", r)
		}
	})
}
