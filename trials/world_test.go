package trials

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/schemas"
	"evolve/trials/stats"
)

var (
	contract  = contracts.Contract{MaxTestsPerPhase: 64}
	candidate = Candidate{ID: "candidate-new", ModelFamilies: []string{"m1"}, Runtimes: []string{"r1"}, ExpectedBehavior: "checks"}
	planTime  = time.Date(2030, 5, 5, 12, 0, 0, 500e6, time.UTC)
	oldSkill  = contracts.Sum([]byte("old"))
	newSkill  = contracts.Sum([]byte("new"))
)

// catalog has tests t1.., p1.. and c1.., by kind.
func catalog(targeted, preservation, confirmation int) *Catalog {
	c := &Catalog{SchemaVersion: 1}
	for kind, n := range map[Kind]int{Targeted: targeted, Preservation: preservation, Confirmation: confirmation} {
		for i := 1; i <= n; i++ {
			id := fmt.Sprintf("%c%d", kind[0], i)
			c.Tests = append(c.Tests, CatalogTest{Test: Test{id, kind, "m1", "r1", contracts.Sum([]byte(id)), ""}, ExpectedBehavior: "checks"})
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

// A trial is a plan of five, three and five cases, being filled.
type trial struct {
	*testing.T
	*Progress
	guard Guard
	rows  int
}

func start(t *testing.T, repeats int) *trial {
	guard := Guard{planTime, oldSkill, newSkill, map[string]bool{}, map[string]bool{}}
	return &trial{T: t, Progress: NewProgress(plan(t, PlanRequest{Catalog: catalog(5, 3, 5), Repeats: repeats}, Past{})), guard: guard}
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
func (tr *trial) stated(phase Phase, s script) Result {
	outcomes := map[byte]Outcome{'1': Pass, '0': Fail, 'B': Blocked}
	r := Result{Phase: phase}
	for _, test := range tr.Plan.Tests {
		if text := s.of(test.ID); test.Kind.RunsIn(phase) {
			r.Observations = append(r.Observations, Observation{
				test.ID, 0, test.Condition, test.Condition, outcomes[text[0]], outcomes[text[1]], !strings.Contains(text, "?"), !strings.Contains(text, "!"),
			})
		}
	}
	return r
}

func (tr *trial) state(phase Phase, s script) {
	tr.Helper()
	if err := tr.AddResult(tr.stated(phase, s)); err != nil {
		tr.Fatal(err)
	}
}

// run makes a fresh, well-attested row: 1, 0, 9 for 0.9, T for a timeout or R for a rate limit.
func (tr *trial) run(c byte, skill contracts.Digest) Run {
	tr.rows++
	score := map[byte]Score{'1': Pass.score(), '0': Fail.score(), '9': {Value: new(stats.NewRatio(9, 10))}, 'T': {Error: Timeout}, 'R': {Error: RateLimit}}[c]
	return Run{Row: fmt.Sprint(tr.rows), Score: score, Skill: skill, Time: planTime.Add(time.Minute)}
}

func (tr *trial) pair(id, text string) MeasuredPair {
	return MeasuredPair{id, tr.run(text[0], oldSkill), tr.run(text[1], newSkill)}
}

// measure runs what is owed, for the reasons given, until nothing is. A case's
// script is its pairs in order; the last one repeats.
func (tr *trial) measure(s script, reasons ...string) {
	tr.Helper()
	for again := true; again; {
		again = false
		for _, o := range tr.Owed() {
			if pairs := strings.Fields(s.of(o.TestID)); strings.Contains(strings.Join(reasons, " "), o.Why) {
				if err := tr.AddPair(tr.guard, o.Phase, tr.pair(o.TestID, pairs[min(o.Repeat, len(pairs))-1])); err != nil {
					tr.Fatal(err)
				}
				again = true
			}
		}
	}
}

var everything = []string{WhyPlanned, WhyRerun, WhySuspected}

// expect checks the verdict and reasons, and that the decision meets its schema.
func (tr *trial) expect(want string) Assessment {
	tr.Helper()
	a := Decide(candidate.ID, tr.Progress, Outside{})
	if got := string(a.Verdict) + " " + strings.Join(a.Reasons, " "); got != want {
		tr.Errorf("got %s (%+v), want %s", got, a.Vote, want)
	}
	if err := schemas.Get("decision").Verify(schemas.Canonical(a.Decision)); err != nil {
		tr.Error(err)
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
	accepted     = "SHADOW_ACCEPTED " + EvidenceAccepted
	inconclusive = "NEEDS_EVIDENCE " + Inconclusive
	incomplete   = "NEEDS_EVIDENCE " + ResultsIncomplete
	suspected    = "NEEDS_EVIDENCE " + RegressionSuspected
	noBetter     = "REJECTED " + NoImprovement
	regressed    = "REJECTED " + AttributableRegression
	notPreserved = "REJECTED " + PreservationRegression
)
