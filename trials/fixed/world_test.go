package fixed

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/schemas"
	"evolve/trials"
	"evolve/trials/stats"
)

var (
	contract  = contracts.Contract{MaxTestsPerPhase: 64}
	candidate = trials.Candidate{ID: "candidate-new", PatternIDs: []string{"pattern"}, ModelFamilies: []string{"m1"}, Runtimes: []string{"r1"}, ExpectedBehavior: "checks"}
	planTime  = time.Date(2030, 5, 5, 12, 0, 0, 500e6, time.UTC)
	oldSkill  = contracts.Sum([]byte("old"))
	newSkill  = contracts.Sum([]byte("new"))
)

// catalog has tests t1.., p1.. and c1.., by kind.
func catalog(targeted, preservation, confirmation int) *Catalog {
	c := &Catalog{SchemaVersion: 1}
	for kind, n := range map[trials.Kind]int{Targeted: targeted, Preservation: preservation, Confirmation: confirmation} {
		for i := 1; i <= n; i++ {
			id := fmt.Sprintf("%c%d", kind[0], i)
			c.Tests = append(c.Tests, CatalogTest{Test: trials.Test{ID: id, Kind: kind, ModelFamily: "m1", Runtime: "r1", Condition: contracts.Sum([]byte(id))}, ExpectedBehavior: "checks"})
		}
	}
	return c
}

func plan(t *testing.T, req PlanRequest, past Past) Plan {
	t.Helper()
	req.CandidateID = candidate.ID
	p, err := NewPlan(contract, candidate, req, past)
	if err != nil {
		t.Fatal(err)
	}
	if err := schemas.Get("plan").Verify(schemas.Canonical(p)); err != nil {
		t.Fatal(err)
	}
	return p
}

// A bench is a plan of five, three and five cases, being filled.
type bench struct {
	*testing.T
	*Progress
	rules trials.RowRules
	made  int // rows
}

func start(t *testing.T, repeats int) *bench { return startAfter(t, repeats, Past{}) }

func startAfter(t *testing.T, repeats int, past Past) *bench {
	rules := trials.RowRules{PlannedAt: planTime, Baseline: oldSkill, Candidate: newSkill}
	frozen := plan(t, PlanRequest{Catalog: catalog(5, 3, 5), Repeats: repeats, Cases: 5}, past)
	return &bench{T: t, Progress: NewProgress(frozen, rules), rules: rules}
}

// takeStatement checks and adds a statement, as the state machine does.
func (b *bench) takeStatement(r Statement) error {
	err := b.CheckStatement(r)
	if err == nil {
		b.AddStatement(r)
	}
	return err
}

// takePairs does the same for one batch.
func (b *bench) takePairs(phase trials.Phase, pairs ...trials.MeasuredPair) error {
	m := trials.Measurement{Phase: phase, Pairs: pairs}
	intake := trials.Intake{Progress: b.Progress, Rules: b.rules, Tests: b.Plan.Summary().ByID()}
	if err := intake.Check(m); err != nil {
		return err
	}
	b.Add(m)
	return nil
}

// A script says how cases go, by id or by the letter of their kind. Cases that it
// leaves out pass on both arms.
type script map[string]string

func (s script) of(id string) string {
	for _, key := range []string{id, id[:1]} {
		if text, ok := s[key]; ok {
			return text
		}
	}
	return "11"
}

// stated builds a reviewer's result. A case's script is the two outcomes (1, 0, or
// B for blocked), then ? if it is not attributable and ! if behaviour was not preserved.
func (b *bench) stated(phase trials.Phase, s script) Statement {
	outcomes := map[byte]Mark{'1': Pass, '0': Fail, 'B': Blocked}
	r := Statement{Phase: phase}
	for _, test := range b.Plan.Tests {
		if text := s.of(test.ID); RunsIn(test, phase) {
			r.Observations = append(r.Observations, Observation{
				test.ID, 0, test.Condition, test.Condition, outcomes[text[0]], outcomes[text[1]], !strings.Contains(text, "?"), !strings.Contains(text, "!"),
			})
		}
	}
	return r
}

func (b *bench) state(phase trials.Phase, s script) {
	b.Helper()
	if err := b.takeStatement(b.stated(phase, s)); err != nil {
		b.Fatal(err)
	}
}

// run makes a fresh, well-attested row: 1, 0, 9 for 0.9, T for a timeout or R for a rate limit.
func (b *bench) run(c byte, skill contracts.Digest) trials.Row {
	b.made++
	score := map[byte]trials.Score{'1': Pass.score(), '0': Fail.score(), '9': {Value: new(stats.NewRatio(9, 10))}, 'T': {Error: trials.Timeout}, 'R': {Error: trials.RateLimit}}[c]
	return trials.Row{ID: fmt.Sprint(b.made), Score: score, Skill: skill, Time: planTime.Add(time.Minute)}
}

func (b *bench) pair(id, text string) trials.MeasuredPair {
	return trials.MeasuredPair{TestID: id, Baseline: b.run(text[0], oldSkill), Candidate: b.run(text[1], newSkill)}
}

// measure runs what is owed, for the reasons given, until nothing is. A case's
// script is its pairs in order; the last one repeats.
func (b *bench) measure(s script, reasons ...string) {
	b.Helper()
	for again := true; again; {
		again = false
		for _, o := range b.Owed(trials.Budget{}) {
			if pairs := strings.Fields(s.of(o.TestID)); strings.Contains(strings.Join(reasons, " "), o.Why) {
				if err := b.takePairs(o.Phase, b.pair(o.TestID, pairs[min(o.Repeat, len(pairs))-1])); err != nil {
					b.Fatal(err)
				}
				again = true
			}
		}
	}
}

var everything = []string{trials.WhyPlanned, trials.WhyRerun, trials.WhySuspected}

// expect checks the verdict and reasons, and that the decision meets its schema.
func (b *bench) expect(want string) trials.Assessment {
	b.Helper()
	a := b.Assess(trials.Outside{})
	if got := string(a.Verdict) + " " + strings.Join(a.Reasons, " "); got != want {
		b.Errorf("got %s (%+v), want %s", got, a.Vote, want)
	}
	if err := schemas.Get("decision").Verify(schemas.Canonical(a.Decision)); err != nil {
		b.Error(err)
	}
	return a
}

func expectCode(t *testing.T, err error, code string) {
	t.Helper()
	if !fault.Is(err, code) {
		t.Errorf("got %v, want %s", err, code)
	}
}

const (
	accepted     = "SHADOW_ACCEPTED " + trials.EvidenceAccepted
	inconclusive = "NEEDS_EVIDENCE " + trials.Inconclusive
	incomplete   = "NEEDS_EVIDENCE " + trials.ResultsIncomplete
	suspected    = "NEEDS_EVIDENCE " + trials.RegressionSuspected
	noBetter     = "REJECTED " + trials.NoImprovement
	regressed    = "REJECTED " + trials.AttributableRegression
	notPreserved = "REJECTED " + trials.PreservationRegression
)

func onlyRow(id string) trials.RowSet { return func(other string) bool { return other == id } }
