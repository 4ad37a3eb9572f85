package fixed

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"evolve/contracts"
	"evolve/patterns"
	"evolve/trials"
	"evolve/trials/stats"
)

// baseline has cases that always pass (solid-N) and cases that half do (hard-N).
func baseline(seed string, solid, hard int) *trials.Baseline {
	b := &trials.Baseline{Seed: seed}
	for i := range solid + hard {
		id, mean := fmt.Sprint("solid-", i), stats.NewRatio(1, 1)
		if i >= solid {
			id, mean = fmt.Sprint("hard-", i), stats.NewRatio(1, 2)
		}
		b.Cases = append(b.Cases, trials.BaselineCase{Test: trials.Test{ID: id, ModelFamily: "m1", Runtime: "r1", Condition: oldSkill}, Mean: mean})
	}
	return b
}

func edit(c *Catalog, prefix string, change func(*CatalogTest)) *Catalog {
	for i := range c.Tests {
		if strings.HasPrefix(c.Tests[i].ID, prefix) {
			change(&c.Tests[i])
		}
	}
	return c
}

func TestDeficientPlans(t *testing.T) {
	for name, c := range map[string]struct {
		PlanRequest
		want string
	}{
		"too few preserved":   {PlanRequest{Catalog: catalog(5, 2, 5)}, "preservation-tests-missing"},
		"too few for --cases": {PlanRequest{Catalog: catalog(6, 3, 5), Cases: 6}, "confirmation-tests-missing"},
		"an unclaimed model":  {PlanRequest{Catalog: edit(catalog(5, 3, 5), "t1", func(t *CatalogTest) { t.ModelFamily = "m2" })}, "targeted-tests-missing"},
		"another behaviour":   {PlanRequest{Catalog: edit(catalog(5, 3, 5), "", func(t *CatalogTest) { t.ExpectedBehavior = "other" })}, "confirmation-tests-missing targeted-tests-missing"},
		"one case, renamed":   {PlanRequest{Catalog: edit(edit(catalog(5, 3, 5), "t1", same), "c1", same)}, "confirmation-tests-missing"},
		"no room to improve":  {PlanRequest{Baseline: baseline("s", 20, 9)}, "targeted-tests-missing"},
	} {
		if p := plan(t, c.PlanRequest, Past{}); p.Summary().Ready() || strings.Join(p.Reasons, " ") != c.want {
			t.Errorf("%s: %s %v, want %s", name, p.Status, p.Reasons, c.want)
		}
	}
}

func same(t *CatalogTest) { t.Case = oldSkill }

func TestPlansThatAreRefused(t *testing.T) {
	twice := catalog(5, 3, 5)
	twice.Tests = append(twice.Tests, twice.Tests[0])
	strict := contract
	strict.MaxFalseAccept = new(stats.NewRatio(1, 100))
	for _, c := range []struct {
		contracts.Contract
		PlanRequest
		code string
	}{
		{contract, PlanRequest{Catalog: twice}, "duplicate-test"},
		{contract, PlanRequest{Catalog: catalog(65, 3, 5)}, "test-limit"},
		{contract, PlanRequest{Catalog: catalog(5, 3, 5), Cases: 2}, "plan-unwinnable"},
		{strict, PlanRequest{Catalog: catalog(5, 3, 5)}, "plan-unwinnable"},
	} {
		_, err := NewPlan(c.Contract, candidate, c.PlanRequest, Past{})
		expectCode(t, err, c.code)
	}
}

func TestPlanFromResultsUsesWhatThereIs(t *testing.T) {
	for hard, cases := range map[int]int{10: 5, 25: 12, 100: 20} {
		p := plan(t, PlanRequest{Baseline: baseline("s", 4, hard)}, Past{})
		voters := strings.Join(slices.Concat(p.Targeted, p.Confirmation), " ")
		if !p.Summary().Ready() || len(p.Targeted) != cases || len(p.Confirmation) != cases || p.Repeats != 3 || p.Runs() != 12*cases+36 ||
			strings.Contains(voters, "solid") || strings.Contains(strings.Join(p.Preservation, " "), "hard") {
			t.Errorf("with %d hard cases: %+v", hard, p.Selection)
		}
	}
}

func TestTheDrawIsFixedByItsSeedAndFair(t *testing.T) {
	const draws = 400
	confirms := 0
	for i := range draws {
		b := baseline(fmt.Sprint(i), 3, 10)
		p := plan(t, PlanRequest{Baseline: b}, Past{})
		slices.Reverse(b.Cases)
		if !slices.Equal(p.Confirmation, plan(t, PlanRequest{Baseline: b}, Past{}).Confirmation) {
			t.Fatal("the draw depends on the order of the cases")
		}
		if slices.Contains(p.Confirmation, "hard-3") {
			confirms++
		}
	}
	if confirms < draws*4/10 || confirms > draws*6/10 {
		t.Errorf("a case confirmed in %d draws of %d", confirms, draws)
	}
}

func TestConfirmationCasesAreFresh(t *testing.T) {
	first := plan(t, PlanRequest{Baseline: baseline("a", 3, 15), Cases: 5}, Past{})
	used := slices.Concat(first.Targeted, first.Confirmation)
	for _, sameDigest := range []bool{true, false} {
		var past Past
		planned := contracts.Digest("another")
		if sameDigest {
			planned = candidate.Digest
		}
		past.Planned.Add(planned, first.Tests)
		past.Attempts = 1
		second := plan(t, PlanRequest{Baseline: baseline("b", 3, 15), Cases: 5}, past)
		if !second.Summary().Ready() || second.Attempt != 2 || slices.ContainsFunc(second.Confirmation, func(id string) bool { return slices.Contains(used, id) }) {
			t.Errorf("attempt %d confirms with %v, after %v", second.Attempt, second.Confirmation, used)
		}
		// With no unused case left, only other content may confirm on used ones.
		past.Planned.Add(planned, second.Tests)
		past.Attempts = 0
		if third := plan(t, PlanRequest{Baseline: baseline("c", 3, 15), Cases: 5}, past); third.Summary().Ready() == sameDigest || third.Attempt != 1 {
			t.Errorf("same digest %t: attempt %d is %s", sameDigest, third.Attempt, third.Status)
		}
	}
}

func TestSelectionSearchesForCoverage(t *testing.T) {
	universal := candidate
	universal.Applicability, universal.ModelFamilies, universal.Runtimes = "universal", []string{"m1", "m2"}, []string{"r1", "r2"}
	c := catalog(9, 3, 9)
	edit(c, "t8", func(t *CatalogTest) { t.ModelFamily = "m2" })
	edit(c, "t9", func(t *CatalogTest) { t.Runtime = "r2" })
	edit(c, "c9", func(t *CatalogTest) { t.ModelFamily = "m2" })
	p, err := NewPlan(contract, universal, PlanRequest{Catalog: c}, Past{})
	if got := fmt.Sprint(p.Targeted, p.Reasons); err != nil || got != "[t1 t2 t3 t8 t9] [confirmation-coverage-missing]" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestACandidateClaimsOnlyWhatWasSeen(t *testing.T) {
	seen := patterns.Pattern{Status: patterns.Eligible, Signature: patterns.Signature{ModelFamily: "m1", Runtime: "r1", ExpectedBehavior: "checks"}}
	compiled := map[string]patterns.Pattern{"good": seen, "weak": {Status: patterns.NeedsEvidence, Signature: seen.Signature}}
	good := candidate
	good.PatternIDs = []string{"good"}
	if err := good.CheckSupport(compiled); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		code  string
		spoil func(*trials.Candidate)
	}{
		{"unsupported-candidate", func(c *trials.Candidate) { c.PatternIDs = []string{"good", "unknown"} }},
		{"unsupported-candidate", func(c *trials.Candidate) { c.PatternIDs = []string{"weak"} }},
		{"unsupported-candidate", func(c *trials.Candidate) { c.ExpectedBehavior = "other" }},
		{"unsupported-candidate", func(c *trials.Candidate) { c.ModelFamilies = []string{"m1", "m2"} }},
		{"unsupported-candidate", func(c *trials.Candidate) { c.Runtimes = []string{"r2"} }},
		{"unsupported-universal", func(c *trials.Candidate) { c.Applicability = "universal" }},
	} {
		spoiled := good
		c.spoil(&spoiled)
		expectCode(t, spoiled.CheckSupport(compiled), c.code)
	}
}
