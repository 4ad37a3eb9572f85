package evidence

import (
	"fmt"
	"testing"

	"evolve/internal/evals"
	"evolve/trials/stats"
)

func TestAHugeSurveyKeepsTheBestCasesAndThoseWithRoom(t *testing.T) {
	for _, c := range []struct{ hard, wantHard int }{{50, 50}, {11_990, maxSurveyed - 10}} {
		var rows evals.List
		for i := range 12_000 {
			rows = append(rows, evals.Row{Case: fmt.Sprint("c", i), Scored: true})
			if i >= c.hard {
				rows[i].Score = stats.NewRatio(1, 1)
			}
		}
		s, err := NewSurvey(rows, "")
		hard := 0
		for _, kept := range s.Cases {
			if kept.Mean.Sign() == 0 && len(kept.Rows) > 0 {
				hard++
			}
		}
		if err != nil || len(s.Cases) != maxSurveyed || hard != c.wantHard {
			t.Errorf("of %d hard cases: kept %d cases, %d of them hard; %v", c.hard, len(s.Cases), hard, err)
		}
	}
}
