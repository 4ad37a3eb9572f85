//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"evolve/internal/dev/testenv"
	"evolve/internal/service/audit"
	"evolve/internal/service/signing"
	"evolve/ledger"
)

// The agent passes, and notes its calls in the job's folder. If there is a pipe there,
// it tells the test at its fifth call, and hangs for as long as the job lives.
const notingAgent = `if [ -p "$JOB/pipe" ] && [ "$(wc -l <"$JOB/calls")" -ge 4 ]; then
	echo >"$JOB/pipe"; while kill -0 $PPID 2>/dev/null; do sleep 0.1; done; exit 1
fi
echo "$EVOLVE_TRIAL $(cksum <"$EVOLVE_SKILL_DIR/SKILL.md")" >>"$JOB/calls"; echo good`

// A ciJob tries a branch in a clone and a cache of its own, as the same actor as any other.
type ciJob struct {
	team
	name string
}

func (m team) job(name, branch string) ciJob {
	testenv.Write(m, m.dir, name+"/calls", "")
	m.checkOut(branch, name+"/clone")
	return ciJob{m, name}
}

// tryLine makes four pairs, which are too few for a finding.
const tryLine = `cd "$JOB/clone" && exec evolve-lab try --changed --goal no-worse --fail-on worse --yes --json --jobs 1 --max-runs 8 \
	--ledger-branch ledgers --env JOB --harness command -- sh -c "$AGENT"`

func (j ciJob) env() []string {
	dir := filepath.Join(j.dir, j.name)
	return []string{"JOB=" + dir, "EVOLVE_CACHE_DIR=" + dir + "/cache", "AGENT=" + notingAgent, "EVOLVE_SIGNING_KEY=" + j.read("key")}
}

func (j ciJob) calls() []string {
	return slices.Collect(strings.Lines(j.read(j.name + "/calls")))
}

func TestEightJobsAtOnceAndSomeKilled(t *testing.T) {
	m := newTeam(t)
	key := testenv.Must(signing.NewSigningKey(filepath.Join(m.dir, "key")))
	for i := range 6 {
		m.propose(fmt.Sprint("edit", i), []string{"notes", "triage"}[i/4], fmt.Sprint("good ", i))
	}
	edits := []int{0, 0, 0, 1, 2, 3, 4, 5} // so three share a test, and six a skill
	kills := map[int]syscall.Signal{0: syscall.SIGKILL, 3: syscall.SIGKILL, 4: syscall.SIGTERM, 6: syscall.SIGKILL}
	var jobs []ciJob
	var running []*exec.Cmd
	for i, edit := range edits {
		jobs = append(jobs, m.job(fmt.Sprint("job", i), fmt.Sprint("edit", edit)))
		if kills[i] != 0 {
			m.sh(0, "mkfifo "+jobs[i].name+"/pipe")
		}
	}
	// Job 0 could find its budget spent by the others, so they wait for its first run.
	for i, j := range jobs {
		wait := ""
		if i == 1 || i == 2 {
			wait = "until [ -s job0/calls ]; do sleep 0.1; done; "
		}
		cmd := m.command(wait+tryLine+" >../out 2>&1", j.env()...)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		running = append(running, cmd)
	}
	for i, signal := range kills {
		pipe := filepath.Join(m.dir, jobs[i].name, "pipe")
		testenv.Must(os.ReadFile(pipe))
		if err := running[i].Process.Signal(signal); err != nil || os.Remove(pipe) != nil {
			t.Fatal(err)
		}
	}
	for i, cmd := range running {
		if err := cmd.Wait(); (err != nil) != (kills[i] != 0) {
			t.Fatalf("job %d: %v\n%s", i, err, m.read(jobs[i].name+"/out"))
		}
	}

	if plans, _ := m.auditBranch(key); plans != 6 {
		t.Errorf("%d attempts are charged, of 6", plans)
	}
	m.expect(m.sh(0, strings.Replace(tryLine, "--yes", "--dry-run", 1), jobs[4].env()...), `"attempt":1,"runs":4`) // it was cancelled, and pushed them
	for i := range kills {
		m.sh(0, tryLine, jobs[i].env()...)
	}
	made := 0
	for _, j := range jobs {
		calls := j.calls()
		made += len(calls)
		if len(slices.Compact(slices.Sorted(slices.Values(calls)))) != len(calls) {
			t.Errorf("%s paid twice: %q", j.name, calls)
		}
	}
	if plans, runs := m.auditBranch(key); plans != 6 || runs != made || made < 6*8 {
		t.Errorf("the branch has %d attempts and %d runs; %d were made", plans, runs, made)
	}
	if history := m.sh(0, "git -C origin log -p ledgers"); strings.Contains(history, "PRIVATE") {
		t.Error("the key is on the branch")
	}
}

// auditBranch replays each ledger against its signed checkpoint, and counts what they hold.
func (m team) auditBranch(key *ledger.SigningKey) (plans, runs int) {
	m.checkOut("ledgers", "audit")
	for _, root := range testenv.Must(filepath.Glob(filepath.Join(m.dir, "audit/skills/*"))) {
		pins := testenv.Must(audit.ReadPins([]string{key.Public.String()}, []string{filepath.Join(root, "checkpoint")}))
		reply := testenv.Must(audit.Validate(m.Context(), audit.Validation{Root: root, Pins: pins}))
		if reply.Checkpoints[0].Entries != reply.Entries {
			m.Errorf("%s: the checkpoint covers %d of %d entries", root, reply.Checkpoints[0].Entries, reply.Entries)
		}
		log := string(testenv.Must(os.ReadFile(filepath.Join(root, ledger.LogFile))))
		plans += strings.Count(log, `"kind":"sequential-plan"`)
		runs += strings.Count(log, `"row":`)
	}
	return plans, runs
}

func TestAPushThatFailsKeepsWhatWasPaidFor(t *testing.T) {
	m := newTeam(t)
	m.propose("edit", "notes", "good too")
	j := m.job("job", "edit")
	m.onPush("exit 1")
	m.expect(m.sh(3, tryLine, j.env()...), "ledger-unreachable")
	if len(j.calls()) > 0 {
		t.Error("runs were made for a plan that was not pushed")
	}

	m.onPush("mkdir ../once")
	m.expect(m.sh(3, tryLine, j.env()...), `"status":"INCOMPLETE"`, "the same command submits them", "--by ci@ci")
	m.onPush("")
	m.checkOut("edit", "job/clone") // another machine, with the same cache
	m.expect(m.sh(0, tryLine, j.env()...), `"status":"PASSED"`, `"runs":8`, `"attempt":1`)
	if calls := j.calls(); len(calls) != 8 {
		t.Errorf("8 runs took the calls %q", calls)
	}
	m.expect(m.sh(0, "git -C origin rev-list --count ledgers"), "3") // the plan, the results and the decision
}

func TestACommandOnABranchNeverSeesTheKey(t *testing.T) {
	m := newTeam(t)
	key := testenv.Must(signing.NewSigningKey(filepath.Join(m.dir, "key")))
	m.propose("edit", "notes", "bad")
	j := m.job("job", "edit")
	testenv.Write(t, m.dir, "bin/harness", `#!/bin/sh
		env >>"$JOB/calls"; printf 'case,run,score\na,%s,%s\n' $$ "$(grep -c good "$EVOLVE_SKILL_DIR/SKILL.md")" >"$EVOLVE_OUT"`)
	m.sh(0, "git -C job/clone fetch -q --depth=1 origin main:main")
	out := m.sh(1, "cd job/clone && evolve-lab try --yes --ledger-branch ledgers --run harness", j.env()...)
	m.expect(out, "in the branch origin/ledgers")
	if plans, runs := m.auditBranch(key); plans != 1 || runs == 0 || strings.Contains(m.read("job/calls"), "PRIVATE") {
		t.Errorf("%d plans and %d runs, by a command that saw\n%s", plans, runs, m.read("job/calls"))
	}
	m.expect(m.sh(2, tryLine, append(j.env(), "EVOLVE_SIGNING_KEY="+key.Public.String())...), "key-invalid")
}
