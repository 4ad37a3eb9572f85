package service_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"evolve/contracts/skill"
	"evolve/internal/service"
	"evolve/internal/service/audit"
	"evolve/internal/service/signing"
	"evolve/internal/state"
	"evolve/internal/state/lineage"
	"evolve/internal/state/replay"
	"evolve/internal/store"
	"evolve/ledger"
	"evolve/ledger/bundle"
	"evolve/trials"
)

func (w world) signer() *signing.Signer {
	return &signing.Signer{Store: store.Options{Root: w.root, FS: w.files}}
}

func (w world) export() []byte {
	w.must(second(w.signer().Export(w.Context(), filepath.Join(w.root, "bundle"), 0)))
	return w.read("bundle")
}

func (w world) audit(file []byte, req audit.Request) (*audit.Report, error) {
	return audit.Audit(w.Context(), bytes.NewReader(file), req)
}

// pin signs the history, and returns what an auditor would keep of that.
func (w world) pin() audit.Pins {
	path := filepath.Join(w.TempDir(), "checkpoint")
	signed, err := w.signer().Checkpoint(w.Context(), path)
	w.must(err)
	pins, err := audit.ReadPins([]string{signed.Key}, []string{path})
	w.must(err)
	return pins
}

// The owner has every means: an older copy of the whole folder, cache and head
// included, the key, and evolve itself to write another history under the same id.
func TestOnlyAnExtensionPassesAnEarlierCheckpoint(t *testing.T) {
	w := registered(t)
	early := w.pin()
	rolledBack, _ := w.clone()
	rewritten, _ := w.clone()
	w.attempt(first, 1, 0)
	rewritten.attempt(first, 3, 3)
	pins := w.pin()
	for _, w := range []world{w, rewritten} {
		w.open("run-later")
	}
	check := func(w world, pins audit.Pins) []error {
		return []error{
			second(audit.Validate(w.Context(), audit.Validation{Root: w.root, Pins: pins})),
			second(audit.Validate(w.Context(), audit.Validation{Root: w.root, Pins: pins, ChainOnly: true})),
			second(w.audit(w.export(), audit.Request{Pins: pins})),
		}
	}
	for _, err := range slices.Concat(check(w, pins), check(w, early), check(rolledBack, early), check(rewritten, early)) {
		w.must(err)
	}
	replaced := decided(t)
	replaced.write(ledger.KeyFile, w.read(ledger.KeyFile))
	for _, err := range slices.Concat(check(rolledBack, pins), check(rewritten, pins), check(replaced, pins)) {
		w.refuses("checkpoint-mismatch", err)
		w.broken(err, "another history")
	}
}

func TestARuleBreakingDecisionFailsThoughChainedAndSigned(t *testing.T) {
	w := decided(t)
	key, err := signing.StoreKey(w.Context(), w.signer().Store)
	w.must(err)
	forged := w.forge(func(e *ledger.Entry) []string {
		return []string{strings.Replace(string(e.Payload), `"REJECTED"`, `"SHADOW_ACCEPTED"`, 1)}
	})
	w.broken(second(forged.signer().Checkpoint(w.Context(), "")), "a checkpoint")
	w.broken(second(forged.signer().Export(w.Context(), filepath.Join(forged.root, "bundle"), 0)), "an export")

	// evolve will not sign it, so the forger does.
	log, err := store.OpenLog(w.Context(), forged.root)
	w.must(err)
	defer log.Close()
	var file bytes.Buffer
	head, tree := log.Head(), ledger.NewTree(log.Head().Seq)
	out, err := bundle.NewWriter(&file, head)
	w.must(err)
	w.must(log.Each(w.Context(), out.Add))
	chain, err := replay.Verify(w.Context(), log.From(ledger.Head{}), head, replay.Options{ChainOnly: true, Tree: tree})
	w.must(err)
	root, _ := tree.Root(head.Seq)
	w.must(out.Sign(ledger.Checkpoint{LedgerID: chain.LedgerID, Size: head.Seq, Root: root}, key))

	req := audit.Request{ChainOnly: true}
	req.Pins, err = audit.ReadPins([]string{key.Public.String()}, nil)
	w.must(err)
	w.must(second(w.audit(file.Bytes(), req)))
	req.ChainOnly = false
	_, err = w.audit(file.Bytes(), req)
	w.refuses("state-invalid", err)
	w.broken(err, "an audit")
	target := newWorld(t)
	w.broken(second(audit.Restore(w.Context(), bytes.NewReader(file.Bytes()), req, store.Options{Root: target.root})), "a restore")
	if _, err := os.Stat(target.root); err == nil {
		t.Error("a refused restore made its folder")
	}
}

func TestTheStandingOfOneExactVersion(t *testing.T) {
	w := newWorld(t)
	stands := func(answer string, attempt, decisions int) {
		t.Helper()
		r, err := w.audit(w.export(), audit.Request{Skill: skill.Identity{Digest: digest("edit")}})
		w.must(err)
		if s := r.Skill; s.Answer != answer || s.Accepted != (answer == string(trials.ShadowAccepted)) || s.Attempt != attempt || len(r.Decisions) != decisions {
			t.Fatalf("%+v with %d decisions; want %s on attempt %d, with %d", s, len(r.Decisions), answer, attempt, decisions)
		}
		if s := r.Skill; s.IsCurrent != s.Accepted || (s.Current != nil) != s.Accepted {
			t.Fatalf("it is %s, and the current version is %+v", answer, s.Current)
		}
	}
	again := func(run string) service.Target {
		target := service.Target{Run: run, Candidate: first.Candidate}
		w.open(run)
		w.must(w.register(target, "edit"))
		return target
	}
	w.open(first.Run)
	stands(lineage.Unknown, 0, 0)
	w.must(w.register(first, "edit"))
	stands(lineage.Undecided, 0, 0)
	w.attempt(first, 1, 0)
	stands("REJECTED", 1, 1)
	w.attempt(again("run-two"), 2, phaseCases)
	stands("SHADOW_ACCEPTED", 2, 2)

	third := again("run-three")
	w.must(second(w.plan(third, 3)))
	w.must(w.record(third, trials.InitialPhase, reviewer, 0))
	w.decide(third)
	stands("SHADOW_ACCEPTED", 2, 3)
	w.must(w.record(third, trials.ConfirmationPhase, reviewer, 0))
	stands(lineage.Overturned, 2, 3) // before anyone has run decide
	w.decide(third)
	stands(lineage.Overturned, 2, 4)

	w.attempt(again("run-four"), 4, phaseCases)
	stands("SHADOW_ACCEPTED", 2, 5)
	w.must(w.try(func(s service.Session) error {
		_, _, err := store.SubmitValue(s.Store, state.Lab, "", state.LabReport{
			SchemaVersion: 1, Tool: "check", Skill: "demo", Digest: digest("edit"), Verdict: "REVISE",
			Findings: []state.LabFinding{{RuleID: "SAFE-001", Count: 1, Blocking: true}},
		})
		return err
	}))
	stands(lineage.Overturned, 2, 5)
}

// The changed byte is in each line in turn, and in each part of a line that
// matters: what is rescued is never that line, and at most one good line is left.
func TestARescueTakesOnlyWhatIsUnchanged(t *testing.T) {
	w := decided(t)
	lines := slices.Collect(bytes.Lines(w.history()))
	for i := 1; i < len(lines); i++ {
		for _, after := range []string{`{"id":"01234567890123`, `"payload":{"`, `"prev":"`, `"seq":`} {
			damaged, _ := w.clone()
			log, line := slices.Clone(lines), slices.Clone(lines[i])
			at := max(0, bytes.Index(line, []byte(after))) + len(after)
			line[at], log[i] = map[bool]byte{true: '1', false: '0'}[line[at] == '0'], line
			damaged.write(ledger.LogFile, slices.Concat(log...))
			rescued, err := damaged.signer().Export(w.Context(), filepath.Join(damaged.root, "bundle"), signing.LastGood)
			if i == 1 && err != nil { // a wrong prev casts doubt on the first entry
				w.broken(err, "line 2 changed")
				continue
			}
			w.must(err)
			restored := newWorld(t)
			w.must(second(audit.Restore(w.Context(), bytes.NewReader(damaged.read("bundle")), audit.Request{}, store.Options{Root: restored.root})))
			if n := int(rescued.Entries); n > i || n < i-1 || rescued.Damage == "" || !bytes.Equal(restored.history(), slices.Concat(lines[:n]...)) {
				t.Errorf("line %d changed after %s: rescued %d entries: %s", i+1, after, n, rescued.Damage)
			}
		}
	}
}
