//go:build unix

package ledgerbranch

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/dev/testenv"
	"evolve/internal/evals"
	"evolve/internal/evals/evidence"
	"evolve/internal/lab/git"
	"evolve/internal/service"
	"evolve/internal/service/signing"
	"evolve/internal/store"
	"evolve/ledger"
	"evolve/trials"
	"evolve/trials/seqplan"
	"evolve/trials/stats"
)

// A team is a bare repository, origin, and a shallow clone of it, work.
type team struct {
	testing.TB
	dir string
}

func newTeam(t testing.TB) team {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	testenv.Home(t)
	m := team{t, testenv.Folder(t, "seed/code.go", "")}
	m.must(git.Init(t.Context(), filepath.Join(m.dir, "seed"), "Start"))
	m.sh(`git clone -q --bare seed origin && git clone -q --depth=1 "file://$PWD/origin" work`)
	return m
}

func (m team) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m team) sh(script string) string {
	m.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = m.dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		m.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (m team) hook(name, script string) {
	testenv.Write(m, m.dir, "origin/hooks/"+name, "#!/bin/sh\n"+script)
}

func (m team) open(o Options) (*Branch, error) {
	o.Notify = m.Logf
	b, err := Open(m.Context(), testenv.Must(git.Open(m.Context(), filepath.Join(m.dir, "work"))), o)
	if err == nil {
		m.Cleanup(b.Close)
	}
	return b, err
}

// A job is one process's test of an edit of the skill notes.
type job struct {
	team
	*Ledger
	plan service.PlanReply
}

var runner = contracts.Actor{ID: "evals", Lineage: "ci"}

func (m team) job(key *ledger.SigningKey) *job {
	return &job{team: m, Ledger: testenv.Must(m.open(Options{Name: "ledgers", Key: key, Delay: time.Hour})).Ledger("notes")}
}

func testOf(edit string) service.StartRequest {
	return service.StartRequest{
		Skill: "notes", Baseline: contracts.Sum(nil), Candidate: contracts.Sum([]byte(edit)), Terms: seqplan.Terms{Runner: runner},
		Cases: []service.StartCase{{ID: "a"}},
	}
}

func (j *job) start(edit string) (err error) {
	j.plan, err = service.Ask(j.Lender(j.Context()), func(s service.Session) (service.PlanReply, error) { return s.Start(testOf(edit)) })
	return err
}

func (j *job) target() service.Target {
	return service.Target{Run: j.plan.RunID, Candidate: j.plan.CandidateID}
}

// tie returns a request that records one new pair, which settles nothing.
func (j *job) tie() request {
	arm := func(name string) evals.Arm {
		run := fmt.Sprint(name, time.Now().UnixNano())
		return evals.Arm{Name: name, Rows: evals.List{{Case: "a", Repeat: 1, Run: run, Scored: true, Score: stats.NewRatio(1, 2)}}}
	}
	offer := evidence.Offer{By: runner, Baseline: arm("old"), Candidate: arm("new")}
	return func(s service.Session) error {
		_, err := s.RecordRows(j.target(), offer)
		return err
	}
}

// pushedRuns returns the runs that another job would find in this one's test.
func (j *job) pushedRuns() int {
	return testenv.Must(service.Ask(j.job(nil).Reader(j.Context()), func(s service.Session) (service.TodoReply, error) {
		return s.Todo(j.target(), runner, trials.Budget{})
	})).Assessment.Runs
}

func TestAJobThatLosesARaceSubmitsAgain(t *testing.T) {
	m := newTeam(t)
	const snapshot = `find work -type f | sort | xargs cksum`
	before := m.sh(snapshot)
	ours, theirs := m.job(nil), m.job(nil)
	m.must(ours.start("one"))
	m.must(theirs.start("two"))
	if theirs.plan.Attempt != 2 {
		t.Errorf("the second edit is attempt %d", theirs.plan.Attempt)
	}
	m.must(ours.Deferring(t.Context())(ours.tie()))
	if runs := ours.pushedRuns(); runs != 0 {
		t.Errorf("a deferred request pushed %d runs", runs)
	}
	tries, tie := 0, ours.tie()
	m.must(ours.Lender(t.Context())(func(s service.Session) error {
		tries++
		if tries < 3 { // between our fetch and our push
			m.must(theirs.Lender(t.Context())(theirs.tie()))
		}
		return tie(s)
	}))
	if ours.pushedRuns() != 4 || theirs.pushedRuns() != 4 || tries != 3 {
		t.Errorf("%d and %d runs, after %d tries", ours.pushedRuns(), theirs.pushedRuns(), tries)
	}
	if m.sh(snapshot) != before {
		t.Error("the user's clone has changed")
	}
}

func TestDeferredRequestsArePushedOnceTheyAreOldOrMany(t *testing.T) {
	for delay, pairs := range map[time.Duration]int{0: 1, time.Hour: mostDeferred} {
		m := newTeam(t)
		j := m.job(nil)
		m.must(j.start("one"))
		m.sh("mkfifo pushed")
		m.hook("post-receive", "echo >../pushed")
		j.branch.Delay = delay
		for range pairs {
			m.must(j.Deferring(t.Context())(j.tie()))
		}
		testenv.Must(os.ReadFile(filepath.Join(m.dir, "pushed")))
		if runs := j.pushedRuns(); runs != 2*pairs {
			t.Errorf("%d runs, of %d pairs", runs, pairs)
		}
	}
}

func TestOnlyADenialOfTheFirstPushMakesAScratchStore(t *testing.T) {
	m := newTeam(t)
	member := m.job(nil)
	m.must(member.start("one"))
	m.must(member.Deferring(t.Context())(member.tie()))

	m.hook("pre-receive", "echo 'Permission to team/skills.git denied to bot.'; exit 1")
	fork := m.job(nil)
	m.must(fork.start("two"))
	m.must(fork.Lender(t.Context())(fork.tie()))
	if !fork.branch.ReadOnly() || fork.plan.Attempt != 2 {
		t.Errorf("read-only: %v, at attempt %d", fork.branch.ReadOnly(), fork.plan.Attempt)
	}
	if err := member.Flush(t.Context()); !fault.Is(err, ErrUnreachable) {
		t.Errorf("after losing its access: %v", err)
	}
	m.hook("pre-receive", "echo 'The disk is full.'; exit 1")
	if err := m.job(nil).start("three"); !fault.Is(err, ErrUnreachable) {
		t.Errorf("in an outage: %v", err)
	}

	m.hook("pre-receive", "")
	m.must(member.Flush(t.Context()))
	if runs := member.pushedRuns(); runs != 2 {
		t.Errorf("%d runs, once origin is back", runs)
	}
}

func TestItSignsInAsTheCloneDoes(t *testing.T) {
	m := newTeam(t)
	testenv.Write(t, m.dir, "hooks/pre-push", "#!/bin/sh\nexit 1")
	m.sh(`git config --global core.hooksPath "$PWD/hooks" && git config --global commit.gpgSign true
		git config --file sign-in url.../origin.insteadOf team:skills
		git -C work config "includeIf.gitdir:$PWD/work/.git.path" "$PWD/sign-in" && git -C work remote set-url origin team:skills`)
	m.must(m.job(nil).start("one"))
	const want = "skills/notes/.gitattributes\nskills/notes/head\nskills/notes/ledger.jsonl"
	if files := m.sh("git -C origin ls-tree -r --name-only ledgers"); files != want {
		t.Errorf("the branch holds\n%s", files)
	}
}

func TestItRefusesABranchOfOtherThings(t *testing.T) {
	m := newTeam(t)
	m.sh("git -C origin branch release main")
	for name, code := range map[string]string{"main": "not-a-ledger-branch", "release": "not-a-ledger-branch", "a:b": "unknown-ref"} {
		if _, err := m.open(Options{Name: name}); !fault.Is(err, code) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestItBuildsOnNoRewrittenHistory(t *testing.T) {
	m := newTeam(t)
	key := testenv.Must(signing.NewSigningKey(filepath.Join(m.dir, "key")))
	j := m.job(key)
	m.must(j.start("one"))
	m.must(j.Lender(t.Context())(j.tie()))
	m.sh(`git clone -q -b ledgers origin thief && cd thief && git checkout -q HEAD~1 -- skills/notes/ledger.jsonl skills/notes/head
		git -c user.name=a -c user.email=a@example.com commit -qm 'Drop a result' && git push -q`)
	if err := j.Lender(t.Context())(j.tie()); !fault.Is(err, store.ErrReplaced) {
		t.Errorf("the job that saw the result: %v", err)
	}
	if err := m.job(key).start("two"); !fault.Is(err, "checkpoint-mismatch") {
		t.Errorf("a later job: %v", err)
	}
}
