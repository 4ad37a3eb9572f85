package formats

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
	"evolve/internal/files/stream"
	"evolve/trials"
)

// `claude plugin eval` writes results/<time>/aggregate-result.json.

type pluginCase struct {
	Name    stream.Text            `json:"name"`
	Prompt  stream.Text            `json:"promptMarkdown"`
	Model   stream.Text            `json:"model"`
	Graders jsontext.Value         `json:"graders"`
	Arms    map[string][]pluginRun `json:"arms"`
}

type pluginRun struct {
	Score       scalar.Amount  `json:"score"`
	Passed      *bool          `json:"passed"`
	Cost        scalar.Amount  `json:"costUsd"`
	Seconds     scalar.Amount  `json:"durationSeconds"`
	Started     scalar.Moment  `json:"startedAt"`
	Error       stream.Text    `json:"error"`
	Aborted     stream.Present `json:"aborted"`
	SkippedPaid stream.Present `json:"skippedPaidGraders"`
	Graders     []struct {
		Name   stream.Text `json:"name"`
		Scored *bool       `json:"scored"`
	} `json:"graders"`
}

func readPluginEval(s *sheet, j *stream.JSON, _ *Options) error {
	var doc struct {
		Version scalar.Amount
		Claude  stream.Text
		Partial stream.Present
		Reason  stream.Text
		Suite   struct {
			Model stream.Text `json:"modelOverride"`
		}
		Aggregates struct {
			Cases scalar.Amount `json:"casesTotal"`
		}
	}
	fields := map[string]any{
		"schemaVersion": &doc.Version, "claudeVersion": &doc.Claude, "startedAt": &s.When,
		"partial": &doc.Partial, "partialReason": &doc.Reason, "suite": &doc.Suite, "aggregates": &doc.Aggregates,
	}
	var cases, skippedPaid int
	err := s.document(j, fields, "cases", each(j, func(c *pluginCase, line int) error {
		skipped, err := c.addTo(s, line)
		cases, skippedPaid = cases+1, skippedPaid+skipped
		return err
	}))
	if err != nil {
		return err
	}
	if doc.Version.Known && doc.Version.Value != 1 {
		return s.Refuse(0, "is %g, and evolve knows only version 1", doc.Version.Value).In("schemaVersion")
	}
	s.IdentifyByTime()
	s.Runtime = strings.TrimSuffix("claude-code-"+firstOf(strings.Fields(string(doc.Claude))...), "-")
	for i := range s.Settings {
		s.Settings[i].Model = firstOf(string(doc.Suite.Model), s.Settings[i].Model)
	}
	s.expect("cases", doc.Aggregates.Cases, cases)
	if doc.Partial {
		s.Warn("the suite stopped early (%s), so cases or runs are missing", shorten(firstOf(doc.Reason, "no reason given")))
	}
	if skippedPaid > 0 {
		s.Warn("%d of its runs skipped their paid graders; their scores compare with no other, so they count as unscored", skippedPaid)
	}
	return nil
}

func (c *pluginCase) addTo(s *sheet, line int) (skippedPaid int, err error) {
	if c.Name == "" {
		return 0, s.Refuse(line, "a case has no name").In("cases")
	}
	about := evals.Subject{Name: string(c.Name), Content: c.content()}
	for _, arm := range slices.Sorted(maps.Keys(c.Arms)) {
		for i, run := range c.Arms[arm] {
			e := run.entry()
			e.Subject, e.Setting = about, evals.Setting{Arm: scalar.Keyword(arm), Model: string(c.Model)}
			e.Repeat, e.Numbered, e.Line = int32(i+1), true, line
			if run.SkippedPaid {
				skippedPaid++
			}
			if err := s.Add(&e); err != nil {
				return 0, err
			}
		}
	}
	return skippedPaid, nil
}

// content covers which graders count, since those that check that the skill was
// called count only where there is no second arm: such scores do not compare.
func (c *pluginCase) content() (sum [32]byte) {
	leftOut, graded := map[string]bool{}, false
	for _, run := range c.Arms["with"] {
		for _, g := range run.Graders {
			if graded = true; g.Scored != nil && !*g.Scored && !bool(run.SkippedPaid) {
				leftOut[string(g.Name)] = true
			}
		}
	}
	if !graded {
		return sum
	}
	return evals.FingerprintOf(append([]string{scalar.Tidy(string(c.Prompt)), canonical(c.Graders)}, slices.Sorted(maps.Keys(leftOut))...)...)
}

func (r *pluginRun) entry() evals.Entry {
	e := evals.Entry{Class: evals.Classify(string(r.Error)), When: r.Started, Cost: r.Cost, Seconds: r.Seconds}
	if r.Aborted && e.Class == "" {
		e.Class = trials.Crash
	}
	// A run that failed before it could be graded is written down with a score of 0.
	neverGraded := e.Class.Infrastructure() || strings.Contains(strings.ToLower(string(r.Error)), "api error") ||
		e.Class != "" && r.Graders != nil && len(r.Graders) == 0
	switch {
	case bool(r.SkippedPaid): // at the cost ceiling, which a costly skill reaches first
		e.Class = cmp.Or(e.Class, trials.Ungraded)
	case r.Score.Known && (r.Score.Value != 0 || !neverGraded):
		e.Score = scalar.ScoreOf(r.Score.Value)
		if r.Passed != nil {
			e.Verdict = evals.VerdictOf(*r.Passed)
		}
	}
	return e
}
