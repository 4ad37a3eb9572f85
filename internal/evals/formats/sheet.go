package formats

import (
	"cmp"
	"maps"
	"slices"

	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
)

// Limits on one source, beside evals.MaxRows. Each of these takes hundreds of
// bytes, for what a file can say in ten.
const (
	maxCases    = 2_000_000
	maxSettings = 250_000 // mixtures of arm, run, model and the like
	maxHeld     = 200_000 // runs, where a reader must see all before it can score any
	maxScorers  = 1000

	manyRows    = 1_000_000
	bytesPerRow = 16 // that a file must have, beyond manyRows
)

// A sheet is an evals.Sheet as it is being read.
type sheet struct {
	*evals.Sheet

	// How the source stands to others in its folder.
	skill      string // that it says it tested
	attemptAt  string // the same in a run and its retries
	unfinished bool

	bytesRead *int64 // of its file so far; nil if it is a folder

	scorers     map[string]bool // the names of the scores that its runs have
	scoreChosen bool            // Options.Scorer named one of them
}

func (l *loader) newSheet(format, path string) *sheet {
	s := &sheet{Sheet: evals.NewSheet(format, path), scorers: map[string]bool{}}
	s.Scale = l.opt.Scale
	return s
}

// Add takes one run, within the limits. A scale is for all of a source's scores or none.
func (s *sheet) Add(e *evals.Entry) error {
	var refusal *fault.Error
	switch {
	case s.Len() > manyRows && s.bytesRead != nil && *s.bytesRead < int64(s.Len())*bytesPerRow:
		refusal = fault.Refuse("input-too-large", "more than the limit of %d rows, for rows of under %d bytes", manyRows, bytesPerRow).WithHint(splitIt)
	case s.Cases() > maxCases:
		refusal = fault.Refuse("input-too-large", "more than the limit of %d cases", maxCases).WithHint(splitIt)
	case len(s.Settings) > maxSettings:
		refusal = fault.Refuse("input-too-large", "more than the limit of %d different runs, arms and models", maxSettings).WithHint(splitIt)
	case len(s.scorers) > maxScorers:
		refusal = fault.Refuse("input-too-large", "more than the limit of %d named scores", maxScorers).WithHint("%s", tableHint)
	case s.Scale != evals.Scale{} && e.Score.Known():
		refusal = fault.Refuse("invalid-results", "this score is a verdict, a count or a percentage, which has its own scale").
			WithHint("leave out --scale, or give every score as a plain number")
	}
	if refusal != nil {
		return refusal.At(cmp.Or(e.File, s.Path), e.Line)
	}
	if e.Class != "" && !s.Scale.Score(e.Raw.Value).Valid() { // such as the 0 that stands for an error, on a scale from 1
		e.Raw = scalar.Amount{}
	}
	return s.Sheet.Add(e)
}

const splitIt = "split it into several files"

func tooManyRuns(path string) error {
	return fault.Refuse("input-too-large", "more than the limit of %d runs", maxHeld).At(path, 0).WithHint(splitIt)
}

// checkScore returns a check's number on the sheet's scale, or none if it lies outside.
func (s *sheet) checkScore(raw scalar.Amount) scalar.Share {
	if score := s.Scale.Score(raw.Value); raw.Known && score.Valid() {
		return score
	}
	return scalar.Share{}
}

// expect warns if our count of something differs from the source's own.
func (s *sheet) expect(what string, stated scalar.Amount, counted int) {
	if stated.Known && stated.Value != float64(counted) {
		s.Warn("its own summary says %g %s, but it holds %d", stated.Value, what, counted)
	}
}

// sawScore notes the name of a score.
func (s *sheet) sawScore(name string) {
	if len(s.scorers) <= maxScorers { // Add refuses one more
		s.scorers[name] = true
	}
}

// chooseScore returns the name of the score to use: the one asked for, else the only one.
func (s *sheet) chooseScore(asked string) (string, error) {
	names := slices.Sorted(maps.Keys(s.scorers))
	switch {
	case s.scorers[asked]:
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
