package report

import (
	"fmt"
	"testing"

	"evolve/internal/dev/testenv"
	"evolve/internal/evals"
	"evolve/internal/evals/history"
	"evolve/trials/stats"
)

// risingHistory has twelve synthetic versions of twenty cases. From the seventh on, one check is mended; another never is.
func risingHistory() Document {
	var versions []evals.Version
	for v := range 12 {
		var rows evals.List
		for c := range 20 {
			mended, label := v >= 6, fmt.Sprint("case-", c)
			row := evals.Row{Case: label, Label: label, Scored: true, Score: stats.NewRatio(int64(10+(v*7+c*3)%5), 100)}
			if mended {
				row.Score = row.Score.Add(stats.NewRatio(1, 2))
			}
			row.Checks = []evals.Check{
				{Name: "leads with what breaks", Verdict: evals.VerdictOf(mended)},
				{Name: "credits <b>every</b> author", Verdict: evals.VerdictOf(false)},
			}
			rows = append(rows, row)
		}
		versions = append(versions, evals.Version{Name: fmt.Sprint("iteration-", v+1), Runs: evals.Arm{Rows: rows}})
	}
	return History(testenv.Must(history.Of(versions, history.Options{})), "release-notes")
}

func TestTheHistoryPageShowsTheStepWhereItIs(t *testing.T) {
	b := open(t, risingHistory())
	b.Snap("history")
	mustContain(t, firstScreen(b), "release-notes", "iteration-6", "iteration-7")
	mustContain(t, b.Eval("document.body.innerText"), "credits <b>every</b> author")
	const marks = `[...document.querySelectorAll("svg g circle")].map(e => e.getBoundingClientRect())`
	b.Want(marks+`.length`, "12")
	b.Want(marks+`.map((m, i, all) => i > 0 && m.top < all[i-1].top - 40 ? i + 1 : "").join("")`, "7")
	b.Want(`(s => `+marks+`.map((m, i) => m.right > s.left && m.left < s.right ? i + 1 : "").join(""))`+
		`(document.querySelector("svg .spread.good").getBoundingClientRect())`, "67")

	b.Resize(340, 2400)
	b.Snap("history-narrow")
	b.WantFit()
	b.Want(`[...document.querySelectorAll("svg text[text-anchor=middle]")].map(e => e.getBoundingClientRect())
		.sort((a, b) => a.left - b.left).every((label, i, all) => i == 0 || all[i-1].right <= label.left)`, "true")
}
