package report

import (
	"strings"
	"testing"

	"evolve/contracts"
	"evolve/internal/state"
)

func TestALongTestTakesOneRowForEachRunner(t *testing.T) {
	r := runOf(improved())
	c := &r.Candidates[0]
	c.Batches, c.Decisions, r.Timeline = nil, nil, nil
	for seq := int64(100); seq < 400; seq++ {
		var stamp state.Stamp
		stamp.Seq, stamp.Kind = seq, "measurement"
		by := contracts.Actor{ID: "me", Lineage: "laptop"}
		if seq >= 300 {
			by = contracts.Actor{ID: "nightly", Lineage: "ci"}
		}
		if seq == 150 {
			c.Decisions = append(c.Decisions, state.DecisionRecord{Stamp: stamp})
		} else {
			c.Batches = append(c.Batches, state.Batch{Stamp: stamp, By: by, Pairs: 1})
		}
		r.Timeline = append(r.Timeline, stamp)
	}
	text := drawText(unpainted, []block{r.timeline()})
	mustContain(t, text, "100–299", "199 pairs by me@laptop, and 1 interim decision", "300–399", "100 pairs by nightly@ci")
	if rows := strings.Count(text, "measurement"); rows != 2 {
		t.Errorf("the timeline has %d rows of measurements:\n%s", rows, text)
	}
}
