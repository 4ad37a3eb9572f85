//go:build unix

package try

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/dev/testenv"
	"evolve/internal/lab/run/agents"
	"evolve/internal/service"
	"evolve/internal/store"
	"evolve/trials"
)

// runScripted tries an edit that gains in one pair of six, with an agent that
// ends with a line of shell. It returns the calls begun, as "CASE REPEAT WORD".
func runScripted(t testing.TB, cases, jobs int, last string) (r Summary, calls []string) {
	testenv.Home(t)
	var evals []string
	for i := range cases {
		evals = append(evals, fmt.Sprintf(`{"id": %d, "prompt": "p%[1]d", "checks": [{"type": "contains", "value": "good"}]}`, i))
	}
	dir := testenv.Folder(t, "old/SKILL.md", "bad\n", "new/SKILL.md", "good\n", "new/evals/evals.json", "["+strings.Join(evals, ",")+"]")
	const agent = `read -r word <"$EVOLVE_SKILL_DIR/SKILL.md"; echo "$EVOLVE_SCENARIO $EVOLVE_TRIAL $word" >>"$1/calls"
		[ $(((EVOLVE_SCENARIO + EVOLVE_TRIAL) % 6)) -ne 0 ] || echo $word; eval "$2"`
	o := Options{
		Skill: filepath.Join(dir, "new"), Against: filepath.Join(dir, "old"), Jobs: jobs, Timeout: time.Minute,
		Agent: agents.Options{Name: agents.Command, Extra: []string{"sh", "-c", agent, "sh", dir, last}},
	}
	o.Runner = contracts.Actor{ID: "kim", Lineage: "laptop"}
	test := testenv.Must(Prepare(t.Context(), o))
	defer test.Close()
	lend := service.Lend(t.Context(), store.Options{Root: filepath.Join(dir, "store"), Mode: store.Create}, nil)
	busiest := 0
	r = testenv.Must(test.Run(t.Context(), lend, func(p Progress) { busiest = max(busiest, p.Running) }))
	if r.Finding != trials.Better || busiest != jobs {
		t.Errorf("%s, with at most %d of %d jobs busy", r.Finding, busiest, jobs)
	}
	return r, strings.Split(strings.TrimSpace(string(testenv.Must(os.ReadFile(filepath.Join(dir, "calls"))))), "\n")
}

func TestAtMostOneBatchIsWastedAfterTheFinding(t *testing.T) {
	const jobs = 8
	r, calls := runScripted(t, 3, jobs, "true")
	if wasted := len(calls) - r.Runs; wasted < 0 || wasted > 2*jobs { // a batch has a pair for each job
		t.Errorf("%d calls for %d runs", len(calls), r.Runs)
	}
}

func TestJobsDoNotRunFarPastASlowPair(t *testing.T) {
	const jobs, cases = 4, 6
	_, calls := runScripted(t, cases, jobs, `[ "$EVOLVE_SCENARIO $EVOLVE_TRIAL $word" != "0 1 bad" ] || { sleep 2; echo slow >>"$1/calls"; }`)
	if passed := slices.Index(calls, "slow"); passed > 2*(cases+2*jobs) {
		t.Errorf("%d runs were begun before the slow one ended", passed)
	}
}

func TestTheArmsOfAPairRunTogetherInRandomOrder(t *testing.T) {
	r, calls := runScripted(t, 3, 1, "true")
	first := map[string]int{}
	for i := 0; i < r.Runs; i += 2 {
		a, b := strings.Fields(calls[i]), strings.Fields(calls[i+1])
		if a[0] != b[0] || a[1] != b[1] || a[2] == b[2] {
			t.Fatalf("not a pair: %v, %v", a, b)
		}
		first[a[2]]++
	}
	if r.Runs < 60 || len(first) != 2 { // by chance, less than once in 10^8
		t.Errorf("first: %v", first)
	}
}

// BenchmarkEightJobs sets the wall time of a whole test, from its snapshots to its
// decision, against that of its recorded runs, at 200 ms each and eight at once.
func BenchmarkEightJobs(b *testing.B) {
	for _, cases := range []int{3, 23} {
		b.Run(fmt.Sprint(cases, " cases"), func(b *testing.B) {
			var ideal time.Duration
			wasted := 0
			for b.Loop() {
				r, calls := runScripted(b, cases, 8, "exec sleep 0.2")
				ideal += time.Duration((r.Runs+7)/8) * 200 * time.Millisecond
				wasted = max(wasted, len(calls)-r.Runs)
			}
			b.ReportMetric(100*(b.Elapsed().Seconds()/ideal.Seconds()-1), "%over-ideal")
			b.ReportMetric(float64(wasted), "most-wasted-runs")
		})
	}
}

func TestRunsNeverGoToATestThatTookThisOnesPlace(t *testing.T) {
	testenv.Home(t)
	dir := testenv.Folder(t, "SKILL.md", "", "evals/evals.json", tasks)
	lend := service.Lend(t.Context(), store.Options{Root: testenv.TempDir(t), Mode: store.Create}, nil)
	test := testenv.Must(prepare(t, Options{Skill: dir, Against: None, Jobs: 1, Timeout: time.Minute}))
	other := testenv.Must(test.request(test.suiteCases()))
	other.Goal = trials.GoalNoWorse
	_, err := test.Run(t.Context(), lend, func(Progress) {
		testenv.Must(service.Ask(lend, func(s service.Session) (service.PlanReply, error) { return s.Start(other) }))
	})
	if !fault.Is(err, "test-replaced") {
		t.Error(err)
	}
}
