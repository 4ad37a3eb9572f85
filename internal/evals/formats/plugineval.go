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
	Name    stream.Text `json:"name"`
	Prompt  stream.Text `json:"promptMarkdown"`
	Model   stream.Text `json:"model"`
	Graders []struct {
		Name   stream.Text    `json:"name"`
		Type   stream.Text    `json:"type"`
		Config jsontext.Value `json:"config"`
	} `json:"graders"`
	Arms map[string][]pluginRun `json:"arms"`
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
		Name        stream.Text    `json:"name"`
		Scored      *bool          `json:"scored"`
		Passed      stream.Present `json:"passed"`
		Weight      scalar.Amount  `json:"weight"`
		Explanation stream.Text    `json:"explanation"`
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
	about := evals.Subject{Name: string(c.Name), Content: contentOf(string(c.Prompt))}
	definitions := map[string]evals.Fingerprint{}
	for _, g := range c.Graders {
		definitions[string(g.Name)] = evals.FingerprintOf(string(g.Type), canonical(g.Config))
	}
	for _, arm := range slices.Sorted(maps.Keys(c.Arms)) {
		for i, run := range c.Arms[arm] {
			e := run.entry(definitions)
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

func (r *pluginRun) entry(definitions map[string]evals.Fingerprint) evals.Entry {
	e := evals.Entry{
		Class: evals.Classify(string(r.Error)), When: r.Started,
		Cost: r.Cost, Seconds: r.Seconds,
	}
	if r.Aborted && e.Class == "" {
		e.Class = trials.Crash
	}
	switch {
	case bool(r.SkippedPaid): // at the cost ceiling, which a costly skill reaches first
		e.Class = cmp.Or(e.Class, trials.Ungraded)
		return e
	case e.Class != "" && r.Graders != nil && len(r.Graders) == 0 && r.Score.Value == 0: // it was never graded
		return e
	}
	e.Raw = r.Score
	if r.Passed != nil {
		e.Verdict = evals.VerdictOf(*r.Passed)
	}
	for _, g := range r.Graders {
		if g.Scored != nil && !*g.Scored { // as those that check that the skill was called, where there are two arms
			continue
		}
		if message, threw := strings.CutPrefix(string(g.Explanation), "grader threw: "); threw && !e.Class.Infrastructure() {
			e.Class = evals.Trouble{Judge: true, Message: message}.Class()
		}
		e.Checks = append(e.Checks, evals.Check{
			Name: string(g.Name), Definition: definitions[string(g.Name)],
			Verdict: evals.VerdictOf(bool(g.Passed)), Weight: g.Weight.Value,
		})
	}
	return e
}
