package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"

	"evolve/internal/dev/testenv"
	"evolve/internal/service"
	"evolve/internal/service/audit"
)

// Each process sends receipts of its own, and some that every other sends too.
func TestTwentyProcessesLoseNothingAndForkNothing(t *testing.T) {
	const processes, rounds, own, shared = 20, 3, 20, 5
	root := filepath.Join(testenv.TempDir(t), "store")
	evolve := func(stdin string, reply any, args ...string) {
		cmd := exec.Command("evolve", append(args, "--json", "--state-root", root)...) // TestMain puts it on the path
		cmd.Stdin = strings.NewReader(stdin)
		if out, err := cmd.Output(); err != nil || json.Unmarshal(out, reply) != nil {
			t.Errorf("%v: %v\n%s", args, err, out)
		}
	}
	line := func(n int) string {
		return fmt.Sprintf(`{"schema_version":1,"evidence_id":"evidence-%05d","source_run_id":"run-one","source_kind":"agent-loop",`+
			`"producer":{"actor_id":"me","provider_lineage":"ci"},"source_artifact_sha256":"%064x","signature":{"task_family":"t1","role":"r1",`+
			`"model_family":"m1","runtime":"r1","tool_surface":"bash","environment":"dev","symptom":"s1","expected_behavior":"e1","outcome":"failure"}}`+"\n", n, n)
	}
	var all sync.WaitGroup
	var ingested [processes]int64
	for p := range processes {
		all.Go(func() {
			evolve("", new(service.InitReply), "init", "--skill", "../../internal/demo/data/sql-review/baseline", "--by", "me@laptop")
			for round := range rounds {
				var batch strings.Builder
				for i := range own + shared {
					if i < shared {
						batch.WriteString(line(round*shared + i))
					} else {
						batch.WriteString(line(1000*(p+1) + 100*round + i))
					}
				}
				var reply service.IngestReply
				evolve(batch.String(), &reply, "ingest", "-")
				ingested[p] += reply.Ingested
			}
		})
	}
	all.Wait()
	var acknowledged int64
	for _, n := range ingested {
		acknowledged += n
	}
	var valid audit.ValidateReply
	evolve("", &valid, "validate")
	if want := int64(rounds * (processes*own + shared)); acknowledged != want || valid.Kinds["receipt"] != want || valid.Kinds["contract"] != 1 {
		t.Errorf("%d receipts were acknowledged and the ledger holds %v; want %d, in one run", acknowledged, valid.Kinds, want)
	}
}
