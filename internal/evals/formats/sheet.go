package formats

import (
	"maps"
	"slices"

	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
)

// A sheet is an evals.Sheet as it is being read.
type sheet struct {
	*evals.Sheet

	// How the source stands to others in its folder.
	attemptAt  string // the same in a run and its retries
	unfinished bool

	scoreChosen bool // Options.Scorer named one of its scores
}

func newSheet(format, path string) *sheet { return &sheet{Sheet: evals.NewSheet(format, path)} }

// expect warns if our count of something differs from the source's own.
func (s *sheet) expect(what string, stated scalar.Amount, counted int) {
	if stated.Known && stated.Value != float64(counted) {
		s.Warn("its own summary says %g %s, but it holds %d", stated.Value, what, counted)
	}
}

// chooseScore returns the name of the score to use: the one asked for, else the only one.
func (s *sheet) chooseScore(asked string, have map[string]bool) (string, error) {
	names := slices.Sorted(maps.Keys(have))
	switch {
	case have[asked]:
		s.scoreChosen = true
		return asked, nil
	case asked == "" && len(names) <= 1:
		return firstOf(names...), nil
	case len(names) == 0:
		return "", fault.Refuse("scorer-needed", "has no named scores").At(s.Path, 0).WithHint("leave out --scorer")
	}
	return "", fault.Refuse("scorer-needed", "one of its scores must be chosen; the choices are %s", evals.Choices(names)).At(s.Path, 0).
		WithHint("choose with --scorer NAME")
}
