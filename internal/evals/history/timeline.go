package history

import (
	"slices"
	"strconv"

	"evolve/internal/evals"
	"evolve/trials"
)

// A caseKey finds the case of a row, among those of one version.
type caseKey struct {
	id      string
	content evals.Fingerprint
}

func keyOf(row *evals.Row) caseKey { return caseKey{row.Case, row.Content} }

// A timeline takes versions one at a time, and links each one's cases to the earlier ones.
type timeline struct {
	passAt     evals.PassMark
	checksFrom int

	versions []Version
	runs     []versionRuns
	tracks   []*track
	noise    noise

	latest  int               // the last version that measured anything; -1 if none has
	current []*track          // its cases
	byID    map[string]*track // the latest under each id, for a case that comes back
	models  []string          // the last that were named
	eras    []int             // each version that shares no model with the one before
}

// versionRuns is what it takes to compare a version again.
type versionRuns struct {
	batch  string // stands for a run id, in rows that have none
	rows   evals.Rows
	tracks map[caseKey]*track // empty if it measured nothing
}

func newTimeline(passAt evals.PassMark) *timeline {
	return &timeline{passAt: passAt, latest: -1, byID: map[string]*track{}}
}

func (t *timeline) add(source evals.Version) {
	cases := casesOf(source.Runs)
	v, runs := measure(source.Name, cases), versionRuns{batch: strconv.Itoa(len(t.runs)), rows: source.Runs}
	if evals.CheckAlive(source.Runs, trials.CandidateArm) != nil { // its numbers measure nothing
		v = Version{Name: v.Name, Lost: v.Lost, Unscored: v.Unscored + v.Runs}
	}
	var without []caseRuns
	if source.Without != nil && evals.CheckAlive(source.Without, trials.BaselineArm) == nil {
		without = casesOf(source.Without)
		v.Without = measure("", without).Mean
	}
	if v.Mean != nil {
		t.noteModels(&v)
		t.link(&v, cases)
		runs.tracks = t.extend(cases)
		t.tally(cases, without)
	}
	t.versions, t.runs = append(t.versions, v), append(t.runs, runs)
}

// noteModels starts an era if the version shares no model with the last to name any.
func (t *timeline) noteModels(v *Version) {
	if len(v.Models) == 0 {
		return
	}
	v.ModelChanged = len(t.models) > 0 && !slices.Equal(v.Models, t.models)
	if v.ModelChanged && !slices.ContainsFunc(v.Models, func(model string) bool { return slices.Contains(t.models, model) }) {
		t.eras = append(t.eras, len(t.versions))
	}
	t.models = v.Models
}

// extend puts a version's cases on their tracks, and returns those by key.
func (t *timeline) extend(cases []caseRuns) map[caseKey]*track {
	t.latest, t.current = len(t.versions), t.current[:0]
	tracks := make(map[caseKey]*track, len(cases))
	for i := range cases {
		c := &cases[i]
		if c.track == nil {
			c.track = &track{}
			t.tracks = append(t.tracks, c.track)
		}
		k := c.track
		k.record(t.latest, c)
		t.noise.repeats.add(c.scores, 1)
		t.current, t.byID[c.Rows[0].Case] = append(t.current, k), k
		for i := range c.Rows {
			tracks[keyOf(&c.Rows[i])] = k
		}
	}
	return tracks
}
