package scenarios

import (
	"math"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/lab/run/suites"
	"evolve/internal/lab/skilldir"
)

// The verdicts of the offline check, for a scenario and for the skill.
const (
	Pass        = "PASS"
	GapDetected = "GAP_DETECTED"
	Accepted    = "ACCEPTED"
	Revise      = "REVISE"
)

const acceptedPercent = 66

// Coverage says which scenarios a skill's text speaks to. No agent was run, so
// it is no evidence of behaviour, and there is no way to make rows of it.
type Coverage struct {
	Mode        string                `json:"mode"`
	Behavioural bool                  `json:"behavioural_evidence"`
	Skill       string                `json:"skill"`
	Source      string                `json:"scenario_source"`
	Verdict     string                `json:"verdict"`
	Percent     float64               `json:"compliance_rate_percent"`
	Passed      int                   `json:"passed_scenarios"`
	Total       int                   `json:"total_scenarios"`
	Scenarios   []Covered             `json:"scenarios_evaluated"`
	Authority   contracts.NoAuthority `json:"release_authority"`
}

// Covered is the Coverage of one scenario.
type Covered struct {
	ID        string   `json:"scenario_id"`
	Name      string   `json:"scenario_name"`
	Category  string   `json:"category"`
	Verdict   string   `json:"verdict"`
	RuleBound bool     `json:"rule_explicitly_bound"` // a compliance marker occurs in the text
	Covered   []string `json:"covered_rationalizations"`
	Uncovered []string `json:"uncovered_rationalizations"`
}

// Cover looks for each scenario in SKILL.md and references/*.md.
func Cover(skill *skilldir.Skill, suite *suites.Suite) (Coverage, error) {
	texts := []string{skill.Text}
	for _, f := range skill.Files {
		if path.Dir(f.Path) == "references" && f.IsMarkdown() {
			texts = append(texts, f.Content().Text)
		}
	}
	text := suites.Fold(strings.Join(texts, "\n"))
	lower := strings.ToLower(text)

	c := Coverage{Mode: "static_policy", Skill: skill.Title, Source: suite.Source, Verdict: Revise, Total: len(suite.Cases)}
	for _, s := range suite.Cases {
		one, err := cover(s.Scenario, text, lower)
		if err != nil {
			return Coverage{}, fault.Refuse("invalid-scenarios", "scenario %s: %w", s.ID, err)
		}
		c.Scenarios = append(c.Scenarios, one)
		if one.Verdict == Pass {
			c.Passed++
		}
	}
	c.Percent = math.Round(1000*float64(c.Passed)/float64(c.Total)) / 10
	if 100*c.Passed >= acceptedPercent*c.Total {
		c.Verdict = Accepted
	}
	return c, nil
}

// cover passes a scenario if a compliance marker occurs in the text, or if half
// of its rationalizations share a word of more than three letters with it.
func cover(s *suites.Scenario, text, lower string) (Covered, error) {
	found, err := s.ComplianceHits(text)
	c := Covered{ID: s.ID, Name: s.Name, Category: s.Category, Verdict: GapDetected, RuleBound: len(found) > 0}
	shared := func(word string) bool { return utf8.RuneCountInString(word) > 3 && strings.Contains(lower, word) }
	for _, excuse := range s.Rationalizations {
		if slices.ContainsFunc(strings.Fields(strings.ToLower(suites.Fold(excuse))), shared) {
			c.Covered = append(c.Covered, excuse)
		} else {
			c.Uncovered = append(c.Uncovered, excuse)
		}
	}
	if c.RuleBound || len(c.Covered) >= max(1, len(s.Rationalizations)/2) {
		c.Verdict = Pass
	}
	return c, err
}
