package audit_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"evolve/contracts"
	"evolve/internal/dev/testenv"
	"evolve/internal/service"
	"evolve/internal/service/audit"
	"evolve/internal/service/signing"
	"evolve/internal/state"
	"evolve/internal/store"
)

// synthetic returns a store of one run, with receipts of 1,000 signatures.
func synthetic(b *testing.B, receipts int) store.Options {
	opts := store.Options{Root: testenv.TempDir(b), Mode: store.Create}
	s := testenv.Must(store.Open(b.Context(), opts))
	defer s.Close()
	run, none := "run-synthetic", contracts.Sum(nil)
	_, _, err := store.SubmitValue(s, state.Init, run, contracts.Contract{
		SchemaVersion: 1, RunID: run, Project: "demo", Skill: "demo", Mode: contracts.ShadowOnly, CreatedBy: contracts.Actor{ID: "me", Lineage: "laptop"},
		Planning: none, Governance: none, Graph: none, MaxEvidence: 1e8, MaxPatterns: 1000, MaxCandidates: 1, MaxTestsPerPhase: 5,
	})
	testenv.Check(b, err)
	for n := range receipts {
		id, artifact := contracts.Sum(fmt.Append(nil, n)), contracts.Sum(fmt.Append(nil, -n))
		var r state.Receipt
		testenv.Must(r.Read(nil, run, fmt.Appendf(nil, `{"schema_version":1,"evidence_id":"evidence-%s","source_run_id":"run-%s","source_kind":"agent-loop",`+
			`"producer":{"actor_id":"actor-%d","provider_lineage":"lineage-%d"},"source_artifact_sha256":"%s","signature":{"task_family":"release-notes",`+
			`"role":"maker","model_family":"synthetic-model","runtime":"runtime-cli","tool_surface":"terminal","environment":"local-dev",`+
			`"symptom":"symptom-%d","expected_behavior":"verifies-before-done","outcome":"failure"}}`, id[:24], id[24:40], n%7, n%3, artifact, n%1000)))
		testenv.Must(s.Ingest(run, &r))
		if n%10_000 == 0 {
			testenv.Check(b, s.Commit())
		}
	}
	testenv.Check(b, s.Commit())
	testenv.Must(service.Compile(b.Context(), func(use func(service.Session) error) error { return use(service.Session{Store: s}) }, run))
	return opts
}

func BenchmarkHistory(b *testing.B) {
	const receipts = 1_000_000
	opts, path := synthetic(b, receipts), filepath.Join(b.TempDir(), "bundle")
	measure := func(name string, work func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				work()
			}
			b.ReportMetric(receipts*float64(b.N)/b.Elapsed().Seconds(), "entries/s")
		})
	}
	export := func() { testenv.Must((&signing.Signer{Store: opts}).Export(b.Context(), path, 0)) }
	export()
	measure("export", export)
	for _, chainOnly := range []bool{false, true} {
		measure(fmt.Sprint("validate/chain-only=", chainOnly), func() {
			testenv.Must(audit.Validate(b.Context(), audit.Validation{Root: opts.Root, ChainOnly: chainOnly}))
		})
		measure(fmt.Sprint("audit/chain-only=", chainOnly), func() {
			file := testenv.Must(os.Open(path))
			defer file.Close()
			testenv.Must(audit.Audit(b.Context(), file, audit.Request{ChainOnly: chainOnly}))
		})
	}
}
