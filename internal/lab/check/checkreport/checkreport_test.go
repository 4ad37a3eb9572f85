package checkreport

import (
	"bytes"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"evolve/internal/cli"
	"evolve/internal/dev/testenv"
	"evolve/internal/lab/check"
	"evolve/internal/lab/check/rules"
)

const hostile = "a b,c:d\n::error::x \x1b[2J <img src=x> [l](https://example.com) | 100% ```"

func hostileResults() []*check.Result {
	link := rules.BrokenLink.At(hostile+".md", 7, "%s", hostile)
	link.Remedy = hostile
	return []*check.Result{{
		Path: "skills/" + hostile, Kind: check.Skill, Verdict: check.Revise, Diff: "+" + hostile + "\n",
		Findings: []rules.Finding{link, rules.Orphan.At("a.md", 1, "a note")},
		Disabled: []check.Disabled{{RuleID: rules.Wordy, By: hostile}},
		Repairs:  []check.Repair{{}}, Iterations: []check.Iteration{{}},
	}}
}

func TestRulesPageHasEveryRule(t *testing.T) {
	var page bytes.Buffer
	RulesPage(&page)
	for _, r := range rules.All() {
		if !bytes.Contains(page.Bytes(), []byte("\n| "+r.ID+" | ")) {
			t.Errorf("%s has no row", r.ID)
		}
	}
}

func TestDocsNameOnlyRealRules(t *testing.T) {
	pages, _ := filepath.Glob("../../../../docs/lab-*.md")
	id := regexp.MustCompile(`\b[A-Z]{3,7}-0\d\d\b`)
	named := 0
	for _, page := range pages {
		text, _ := os.ReadFile(page)
		for _, word := range id.FindAllString(string(text), -1) {
			if _, ok := rules.Find(word); !ok {
				t.Errorf("%s names %s, which is no rule", page, word)
			}
			named++
		}
	}
	if named == 0 {
		t.Error("no rule id was found in the docs")
	}
}

func TestEveryRuleIsWholeAndDistinct(t *testing.T) {
	seen := map[rules.ID]bool{}
	for _, r := range rules.All() {
		if seen[r.ID] || r.Title == "" || r.Why == "" || r.Remedy == "" || r.Source == "" {
			t.Errorf("%+v", r)
		}
		seen[r.ID] = true
	}
}

func TestSkillsTextStaysText(t *testing.T) {
	var text, annotations, source bytes.Buffer
	Text(&cli.Env{Stdout: &text}, hostileResults(), true)
	if strings.Contains(text.String(), "\x1b") {
		t.Errorf("an escape reached the terminal:\n%q", text.String())
	}

	GitHub(&annotations, hostileResults(), false)
	lines := strings.Split(annotations.String(), "\n")
	if len(lines) != 4 || !strings.HasPrefix(lines[0], "::error file=skills/a b%2Cc%3Ad%0A%3A%3Aerror") || !strings.Contains(lines[0], ",line=7,") {
		t.Errorf("want one annotation and two lines of summary:\n%s", annotations.String())
	}

	Markdown(&source, hostileResults())
	Scorecard(&source, hostileResults())
	if html := testenv.AsOnGitHub(t, source.String()); strings.Contains(html, "<a ") || strings.Contains(html, "<img") || !strings.Contains(html, "&lt;img") {
		t.Errorf("text became markup:\n%s", html)
	}
}

// What SARIF 2.1.0 requires of the members that are written, and what GitHub
// code scanning needs on top.
func TestSARIFStructure(t *testing.T) {
	var out bytes.Buffer
	if err := SARIF(&out, hostileResults()); err != nil {
		t.Fatal(err)
	}
	var log struct {
		Version string
		Runs    []struct {
			Tool struct {
				Driver struct {
					Name  string
					Rules []struct{ ID string }
				}
			}
			Results []struct {
				RuleID, Level string
				RuleIndex     int
				Message       struct{ Text string }
				Locations     []struct {
					PhysicalLocation struct {
						ArtifactLocation struct{ URI string }
						Region           struct{ StartLine int }
					}
				}
			}
		}
	}
	if err := json.Unmarshal(out.Bytes(), &log, json.MatchCaseInsensitiveNames(true)); err != nil {
		t.Fatal(err)
	}
	run := log.Runs[0]
	if log.Version != "2.1.0" || run.Tool.Driver.Name == "" || len(run.Results) != 2 {
		t.Fatalf("%+v", log)
	}
	for i, r := range run.Results {
		at := r.Locations[0].PhysicalLocation
		u, err := url.Parse(at.ArtifactLocation.URI)
		if err != nil || u.IsAbs() || !strings.HasPrefix(u.Path, "skills/a b,c:d\n") || at.Region.StartLine < 1 {
			t.Errorf("location %+v: %v", at, err)
		}
		if run.Tool.Driver.Rules[r.RuleIndex].ID != r.RuleID || r.Level != []string{"error", "note"}[i] || strings.Contains(r.Message.Text, "[l](") {
			t.Errorf("%+v", r)
		}
	}
	out.Reset()
	if err := SARIF(&out, nil); err != nil || !strings.Contains(out.String(), `"results":[]`) {
		t.Errorf("a clean run must have an empty list of results: %v", err)
	}
}
