package reviewpage_test

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"evolve/internal/dev/browser"

	"evolve/contracts"
	"evolve/internal/report/reviewpage"
	"evolve/trials/blind/blindtest"
)

func TestNarrowScreenDoesNotScrollSideways(t *testing.T) {
	spec := blindtest.OutcomeSpec(1)
	long := strings.Repeat("w", 100)
	spec.TrialID, spec.Cases[0].ID = long, long
	spec.Cases[0].CandidateAnswer = long + "\n\n    " + long + "\n\n| " + long + " | b |\n|-|-|\n\n`" + long + "`"
	browser.Each(t, func(t *testing.T, e *browser.Engine) {
		p, _ := seal(t, spec)
		b := open(t, e, pageOf(t, p, contracts.Actor{}))
		b.Resize(340, 1400)
		b.Snap("narrow")
		for range 2 {
			b.WantFit()
			b.Keys("r")
		}
	})
}

func TestPageThatWasCutShortSaysSo(t *testing.T) {
	p, _ := seal(t, blindtest.Spec(4))
	page := pageOf(t, p, contracts.Actor{})
	browser.Each(t, func(t *testing.T, e *browser.Engine) {
		open(t, e, page[:bytes.Index(page, []byte("new 3"))]).WantText("#done", "cut short")
	})
}

// Apart from the answers, their artifacts' checks and the commitment, every sealing gives the same page.
func TestPageHoldsNothingOfTheMapping(t *testing.T) {
	spec, forms := blindtest.OutcomeSpec(40), map[string]bool{}
	for range 50 {
		p, _ := seal(t, spec)
		varying := []string{string(p.Commitment), "", p.Commitment.Short(), "", "new ", "old "}
		for _, c := range p.Cases {
			varying = append(varying, string(c.CheckA), "", string(c.CheckB), "")
		}
		forms[strings.NewReplacer(varying...).Replace(string(pageOf(t, p, contracts.Actor{})))] = true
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
	p, _ := seal(b, blindtest.LongSpec(1000))
	for b.Loop() {
		if err := reviewpage.Write(io.Discard, p, contracts.Actor{}); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkBrowser times the page of 1,000 cases with 20 KB answers.
func BenchmarkBrowser(b *testing.B) {
	p, _ := seal(b, blindtest.LongSpec(1000))
	tab := open(b, browser.Chromium(b), pageOf(b, p, contracts.Actor{}))
	for _, step := range []struct {
		name string
		act  func()
	}{
		{"load", func() { tab.Reload() }},
		{"score", func() { tab.Keys("5") }},
		{"next-case", func() { tab.Keys("j") }},
	} {
		b.Run(step.name, func(b *testing.B) {
			for b.Loop() {
				step.act()
				tab.Eval("document.body.offsetHeight") // waits for layout
			}
		})
	}
}
