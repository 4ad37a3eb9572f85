package evidence

import (
	"fmt"
	"testing"

	"evolve/internal/evals"
	"evolve/trials/stats"
)

func TestAHugeSurveyIsThinnedWithoutRegardToScores(t *testing.T) {
	var rows evals.List
	for i := range 2 * MostCases {
		rows = append(rows, evals.Row{Case: fmt.Sprint("c", i), Scored: true, Score: stats.NewRatio(int64(i%2), 1)})
	}
	s, err := SurveyBaseline(evals.Arm{Rows: rows}, "")
	passing := 0
	for _, kept := range s.Cases {
		passing += kept.Mean.Sign()
	}
	if err != nil || len(s.Cases) != MostCases || s.LeftOut != MostCases || passing < MostCases*48/100 || passing > MostCases*52/100 {
		t.Errorf("kept %d cases, %d of them passing, and left out %d; %v", len(s.Cases), passing, s.LeftOut, err)
	}
}
