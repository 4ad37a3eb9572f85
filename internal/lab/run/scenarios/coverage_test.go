package scenarios

import (
	"fmt"
	"strings"
	"testing"

	"evolve/internal/dev/testenv"
	"evolve/internal/lab/run/suites"
	"evolve/internal/lab/skilldir"
)

func scenarioJSON(id string) string {
	return fmt.Sprintf(`{"id": %q, "name": "n", "category": "c", "prompt": "p", "expected_action": "e",
"compliance_markers": ["good"], "violation_markers": ["bad"]}`, id)
}

func TestCoverage(t *testing.T) {
	excused := strings.Replace(scenarioJSON("c"), `"name"`, `"known_rationalizations": ["we are tired", "an odd one"], "name"`, 1)
	list := strings.Replace(scenarioJSON("a"), "good", "fine", 1) + "," + strings.Replace(scenarioJSON("b"), "good", "well", 1) + "," + excused
	for want, files := range map[string][]string{
		"REVISE 0":      {"SKILL.md", "we are an odd one", "notes.md", "fine, well and good"},
		"REVISE 33.3":   {"SKILL.md", "Being TIRED is no excuse."},
		"ACCEPTED 66.7": {"SKILL.md", "Fine.", "references/more.md", "Well."},
	} {
		dir := testenv.Folder(t, append(files, "evaluations/scenarios/s.json", "["+list+"]")...)
		c := testenv.Must(Cover(testenv.Must(skilldir.OpenSkill(dir)), testenv.Must(suites.Scenarios("", dir))))
		if got := fmt.Sprint(c.Verdict, " ", c.Percent); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
