package formats

import (
	"fmt"
	"path/filepath"
	"regexp"
	"testing"

	"evolve/contracts/fault"
	"evolve/internal/dev/testenv"
	"evolve/internal/evals"
)

// TestRealSamples holds the importers to counts that were made independently of them.
func TestRealSamples(t *testing.T) {
	root := testenv.Shared(t, "samples")
	for path, want := range map[string]string{ // rows, passed, failed, unscored; or what a refusal points to
		"skill-creator/gke":                            "6 3 3 0, 48 of 54 checks",
		"skill-creator/gke/iteration-1/benchmark.json": "6 3 3 0, 48 of 54 checks",
		"skill-creator/gke/iteration-1/autopilot-checklists/without_skill/grading.json": "1 0 1 0, 7 of 9 checks",
		"skill-creator/gke/iteration-1/autopilot-checklists/without_skill/timing.json":  "iteration folder",
		"skill-creator/gke/iteration-1/autopilot-checklists/eval_metadata.json":         "iteration folder",
		"skill-creator/aws-offschema.benchmark.json":                                    "12 8 4 0, 46 of 52 checks",
		"skill-creator/roast-offschema.benchmark.json":                                  "3 1 2 0, 17 of 28 checks",

		"promptfoo/upstream-simple-cli.json":   "8 8 0 0",
		"promptfoo/upstream-node-package.json": "16 8 8 0",
		"promptfoo/upstream-2023.json":         "8 8 0 0",
		"promptfoo/assay-failure-row.json":     "1 0 1 0",
		"promptfoo/assay-valid-row.json":       "1 1 0 0",
		"inspect/inspect_ai-popularity-1.eval": "10 0 0 10",
		"inspect/inspect_ai-popularity-2.eval": "10 8 2 0",
		"inspect/inspect_ai-popularity.json":   "3 2 1 0",
		"inspect/inspect_ai-streaming.eval":    "4 3 1 0",
		"inspect/inspect_ai-nan.json":          "as far as its samples",
		"inspect/flow-mmlu.eval":               "1 0 1 0",
		"inspect/scout-websearch.eval":         "1 1 0 0",
		"inspect/eee-arc_sonnet.json":          "5 5 0 0",
		"junit/pytest-fail.xml":                "5 3 1 1",
		"junit/multiresult.xml":                "4 1 1 2",
		"junit/nested.xml":                     "5 5 0 0",
		"junit/jest.xml":                       "6 1 4 1",
		"junit/pulsar-surefire.xml":            "808 793 1 14",
		"reruns/gke.tsv":                       "1600 159 1441 0",
		"codex/agent-sessions-fixture.jsonl":   "--transcripts",
	} {
		var got string
		if set, err := Load(t.Context(), []string{filepath.Join(root, path)}, Options{}); err != nil {
			got = fault.From(err).Hint
		} else {
			s := testenv.Must(set.Summary(evals.Choice{}, evals.PassMark{}))
			got = fmt.Sprintf("%d %d %d %d, %d of %d checks", s.Rows, s.Passed, s.Failed, s.Unscored, s.ChecksPassed, s.Checks)
		}
		if !regexp.MustCompile(`(^| )` + want + `\b`).MatchString(got) {
			t.Errorf("%s: %s, want %s", path, got, want)
		}
	}
}
