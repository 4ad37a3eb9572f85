package evals

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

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
	Score       amount         `json:"score"`
	Passed      *bool          `json:"passed"`
	Cost        amount         `json:"costUsd"`
	Seconds     amount         `json:"durationSeconds"`
	Started     moment         `json:"startedAt"`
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
		Version amount
		Claude  stream.Text
		Partial stream.Present
		Reason  stream.Text
		Suite   struct {
			Model stream.Text `json:"modelOverride"`
		}
		Aggregates struct {
			Cases amount `json:"casesTotal"`
		}
	}
	fields := map[string]any{
		"schemaVersion": &doc.Version, "claudeVersion": &doc.Claude, "startedAt": &s.when,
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
	if doc.Version.known && doc.Version.value != 1 {
		return s.refuse(0, "is %g, and evolve knows only version 1", doc.Version.value).In("schemaVersion")
	}
	s.identifyByTime()
	s.runtime = strings.TrimSuffix("claude-code-"+firstOf(strings.Fields(string(doc.Claude))...), "-")
	for i := range s.settings {
		s.settings[i].model = firstOf(string(doc.Suite.Model), s.settings[i].model)
	}
	s.expect("cases", doc.Aggregates.Cases, cases)
	if doc.Partial {
		s.warn("the suite stopped early (%s), so cases or runs are missing", shorten(firstOf(doc.Reason, "no reason given")))
	}
	if skippedPaid > 0 {
		s.warn("%d of its runs skipped their paid graders; their scores compare with no other, so they count as unscored", skippedPaid)
	}
	return nil
}

func (c *pluginCase) addTo(s *sheet, line int) (skippedPaid int, err error) {
	if c.Name == "" {
		return 0, s.refuse(line, "a case has no name").In("cases")
	}
	about := subject{name: string(c.Name), content: c.content()}
	for _, arm := range slices.Sorted(maps.Keys(c.Arms)) {
		for i, run := range c.Arms[arm] {
			e := run.entry()
			e.subject, e.setting = about, setting{arm: keyword(arm), model: string(c.Model)}
			e.repeat, e.numbered, e.line = int32(i+1), true, line
			if run.SkippedPaid {
				skippedPaid++
			}
			if err := s.add(&e); err != nil {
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
	return contentOf(append([]string{tidy(string(c.Prompt)), canonical(c.Graders)}, slices.Sorted(maps.Keys(leftOut))...)...)
}

func (r *pluginRun) entry() entry {
	e := entry{class: Classify(string(r.Error)), when: r.Started, cost: r.Cost, seconds: r.Seconds}
	if r.Aborted && e.class == "" {
		e.class = trials.Crash
	}
	// A run that failed before it could be graded is written down with a score of 0.
	neverGraded := e.class.Infrastructure() || strings.Contains(strings.ToLower(string(r.Error)), "api error") ||
		e.class != "" && r.Graders != nil && len(r.Graders) == 0
	switch {
	case bool(r.SkippedPaid): // at the cost ceiling, which a costly skill reaches first
		e.class = cmp.Or(e.class, trials.Ungraded)
	case r.Score.known && (r.Score.value != 0 || !neverGraded):
		e.score = scoreOf(r.Score.value)
		if r.Passed != nil {
			e.verdict = verdictOf(*r.Passed)
		}
	}
	return e
}
