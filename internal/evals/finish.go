package evals

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"evolve/contracts"
	"evolve/contracts/fault"
)

// ErrNoRows is the cause of a refusal of results that are sound, but hold no row of an arm.
var ErrNoRows = errors.New("no rows")

// Finish turns what a reader added into rows: it makes every name safe to
// store, numbers the repeats and identifies the run.
func (s *Sheet) Finish() error {
	if len(s.records) == 0 {
		refusal := fault.Refuse("no-results", "holds no rows of results (read as %s)", s.Format)
		refusal.Err = ErrNoRows
		return refusal.At(s.Path, 0).WithHint("check that the eval ran at least one case")
	}
	s.subjectAt, s.settingAt, s.checkListAt, s.Done = nil, nil, nil, nil
	for i := range s.Settings {
		set := &s.Settings[i]
		set.Model = Slug("model", cmp.Or(set.Model, s.Model))
		set.Runtime = Slug("runtime", cmp.Or(set.Runtime, s.Runtime))
		set.Symptom = Slug("symptom", set.Symptom)
		set.Run = cmp.Or(set.Run, s.Run)
	}
	if err := s.number(); err != nil {
		return err
	}
	content := ""
	for i := range s.Settings {
		set := &s.Settings[i]
		if set.anonymous = set.Run == ""; set.anonymous && content == "" {
			content = "rows:" + s.digest(true)
		}
		set.Run = string(contracts.Sum([]byte("evolve/run/v1\n" + s.Format + "\n" + cmp.Or(set.Run, content))))
	}
	return nil
}

// number gives each row a repeat that no other row of its case and setting
// has, and leaves the records grouped by case, in repeat order.
func (s *Sheet) number() error {
	slices.SortFunc(s.records, func(a, b record) int {
		if a.subject != b.subject {
			return cmp.Compare(a.subject, b.subject)
		}
		return cmp.Or(cmp.Compare(a.repeat, b.repeat), cmp.Compare(a.order, b.order), cmp.Compare(a.line, b.line))
	})
	for rest := s.records; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].subject == rest[0].subject {
			n++
		}
		if err := s.numberCase(rest[:n]); err != nil {
			return err
		}
		rest = rest[n:]
	}
	return nil
}

func (s *Sheet) numberCase(records []record) error {
	type series struct{ arm, run, model, runtime, phase string }
	type slot struct {
		series
		repeat  int32
		columns string
	}
	last, twins, lines := map[series]int32{}, map[slot]int32{}, map[slot]int32{}
	for i := range records {
		r := &records[i]
		set := &s.Settings[r.setting]
		of := series{arm: set.Arm, run: set.Run, model: set.Model, runtime: set.Runtime, phase: set.Phase}
		if r.repeat == unnumbered {
			last[of]++
			r.repeat = last[of]
			continue
		}
		if line, taken := lines[slot{of, r.repeat, set.Columns}]; taken && r.line == 0 {
			return fault.Refuse("duplicate-row", "has the same case, arm and repeat as another run").At(cmp.Or(set.File, s.Path), 0).
				WithHint("give each case an id of its own and each run of it a number, or move one of the two away")
		} else if taken {
			return fault.Refuse("duplicate-row", "has the same case, arm and repeat as line %d", line).At(cmp.Or(set.File, s.Path), int(r.line)).
				WithHint("give each run of a case its own repeat or run, or keep one of them with --where COLUMN=VALUE")
		}
		lines[slot{of, r.repeat, set.Columns}], last[of] = r.line, r.repeat
		r.twin = twins[slot{of, r.repeat, ""}]
		twins[slot{of, r.repeat, ""}]++
	}
	// Both arms get the same order, so that like is paired with like.
	slices.SortStableFunc(records, func(a, b record) int {
		x, y := &s.Settings[a.setting], &s.Settings[b.setting]
		return cmp.Or(cmp.Compare(a.repeat, b.repeat), strings.Compare(x.Model, y.Model), strings.Compare(x.Runtime, y.Runtime))
	})
	return nil
}

// IdentifyByTime lets the time and the scores stand for the id of a run that has none.
func (s *Sheet) IdentifyByTime() {
	if s.When.Micros != 0 {
		s.Run = fmt.Sprint(s.When.Micros, " ", s.digest(false))
	}
}

// digest identifies the rows by what they say, in whatever order and spelling:
// it is the sum of their hashes. Without detail only the scores count.
func (s *Sheet) digest(detail bool) string {
	settings := make([]string, len(s.Settings))
	for i, set := range s.Settings {
		settings[i] = fmt.Sprintf("%q", []string{set.Arm, set.Model, set.Runtime, set.Phase, set.Symptom, set.Skill})
	}
	var sum [sha256.Size / 8]uint64
	var text []byte
	for _, r := range s.records {
		text = append(append(text[:0], s.subjects[r.subject].Name...), 0)
		values := []float64{r.part / float64(r.whole), float64(r.repeat), float64(r.class), float64(r.micros), r.tokens, r.cost, r.seconds}
		switch {
		case detail:
			text = append(text, settings[r.setting]...)
		case r.whole == 0:
			continue
		default:
			text, values = append(text, s.Settings[r.setting].Arm...), values[:1]
		}
		for _, v := range values {
			if math.IsNaN(v) {
				v = -1 // NaN's bits differ between processors
			}
			text = binary.BigEndian.AppendUint64(text, math.Float64bits(v))
		}
		hash := sha256.Sum256(text)
		for i := range sum {
			sum[i] += binary.BigEndian.Uint64(hash[8*i:])
		}
	}
	return fmt.Sprintf("%016x", sum)
}
