package seqplan

import (
	"fmt"
	"slices"
	"testing"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/trials"
	"evolve/trials/sequential"
	"evolve/trials/stats"
)

// firstPlan is a Past in which one case, if any is named, was broken.
type firstPlan struct{ broke string }

func (firstPlan) Plans() int                         { return 0 }
func (firstPlan) Attempts(trials.Goal, bool) int     { return 0 }
func (p firstPlan) Broke(t trials.Test) bool         { return t.ID == p.broke }
func (firstPlan) Known(trials.Test) sequential.Known { return sequential.Known{} }
func (firstPlan) Scope([]trials.Test) trials.Scope   { return trials.Unseen }

// request offers the cases c0, c1 and so on, of which the later ones did better.
func request(seed string, cases int) Request {
	r := Request{Baseline: trials.Baseline{Seed: seed}}
	for i := range cases {
		test := trials.NewTest(fmt.Sprint("c", i), "", "m1", "r1")
		r.Baseline.Cases = append(r.Baseline.Cases, trials.BaselineCase{Test: test, Runs: 1, Mean: stats.NewRatio(int64(i), int64(cases))})
	}
	return r
}

func drawn(t *testing.T, r Request, past Past) (ids []string) {
	t.Helper()
	p, err := NewPlan(contracts.Contract{}, trials.Candidate{}, r, past)
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range p.Tests {
		ids = append(ids, test.ID)
	}
	return ids
}

func TestOnlyTheSeedFixesTheOrder(t *testing.T) {
	r := request("a", 20)
	order := drawn(t, r, firstPlan{})
	slices.Reverse(r.Baseline.Cases)
	if !slices.Equal(order, drawn(t, r, firstPlan{})) || slices.Equal(order, drawn(t, request("b", 20), firstPlan{})) {
		t.Errorf("the order %v does not follow the seed", order)
	}
}

func TestASampleKeepsEveryGuard(t *testing.T) {
	for seed := range 20 {
		r := request(fmt.Sprint(seed), 40)
		r.Sample, r.MustKeep = 2, []string{"c1"}
		ids := drawn(t, r, firstPlan{broke: "c2"})
		guards := []string{"c1", "c2", "c37", "c38", "c39"}
		if len(ids) != 9 || slices.ContainsFunc(guards, func(id string) bool { return !slices.Contains(ids, id) }) {
			t.Errorf("the sample is %v", ids)
		}
	}
}

func TestWhatAPlanRefuses(t *testing.T) {
	claims := trials.Candidate{PatternIDs: []string{"pattern"}, ModelFamilies: []string{"m2"}, Runtimes: []string{"r1"}}
	stranger, wide := request("a", 3), request("a", 3)
	stranger.MustKeep, wide.Margin = []string{"c9"}, new(stats.NewRatio(1, 1))
	for code, c := range map[string]struct {
		Candidate trials.Candidate
		Request   Request
	}{
		"no-cases":              {},
		"unknown-case":          {Request: stranger},
		"schema-value":          {Request: wide},
		"unclaimed-cases":       {claims, request("a", 3)},
		"unsupported-universal": {trials.Candidate{Applicability: "universal"}, request("a", 3)},
	} {
		if _, err := NewPlan(contracts.Contract{}, c.Candidate, c.Request, firstPlan{}); !fault.Is(err, code) {
			t.Errorf("got %v, want %s", err, code)
		}
	}
}

func TestParseMargin(t *testing.T) {
	for text, want := range map[string]string{
		"5": "1/20", "5%": "1/20", " 0.05": "1/20", "1/20": "1/20", "1": "1/100", "0.5%": "1/200", "2.5": "1/40", "0": "0",
		"100": "", "-5": "", "five": "", "": "",
	} {
		if margin, err := ParseMargin(text); (err != nil) != (want == "") || err == nil && margin.String() != want {
			t.Errorf("%q is %s, %v; want %s", text, margin, err, want)
		}
	}
}

func TestZeroValuesAnswer(t *testing.T) {
	var p Progress
	m := trials.Measurement{Pairs: []trials.MeasuredPair{{TestID: "a"}}}
	if usable, _ := p.Usable(m); usable[0] || len(p.Owed(trials.Budget{})) > 0 || p.Assess(trials.Outside{}).Finding != trials.Open {
		t.Error("a test of no cases must stay open, and take nothing")
	}
	if (Plan{}).Summary().Ready() || (Plan{}).Forecast(0, 0).Budget == 0 {
		t.Error("the zero plan is ready, or has no budget")
	}
}
