package scenarios

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"evolve/internal/lab/skilldir"
)

func scenarioJSON(id string) string {
	return fmt.Sprintf(`{"id": %q, "name": "n", "category": "c", "prompt": "prompt of %[1]s", "expected_action": "e",
"compliance_markers": ["\\bgood\\b"],
"violation_markers": ["bad"]}`, id)
}

// folder makes a folder of files, given as name and text in turn.
func folder(t testing.TB, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(files[i+1]), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestLookupOrder(t *testing.T) {
	utf16 := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(scenarioJSON("c")))
	given := folder(t, "a.json", "["+scenarioJSON("a")+","+scenarioJSON("b")+"]", "c.JSON", utf16, "README.md", "", "._a.json", "\x00")
	skill := folder(t, "evaluations/scenarios/own.json", scenarioJSON("own"))
	for _, tc := range [][3]string{
		{given, skill, "a b c"},
		{filepath.Join(given, "c.JSON"), skill, "c"},
		{"", skill, "own"},
		{"", given, "red-test-before-release claim-without-a-run unknown-folder-fills-the-disk"},
	} {
		var ids []string
		for _, s := range must(Find(tc[0], tc[1])).Scenarios {
			ids = append(ids, s.ID)
		}
		if got := strings.Join(ids, " "); got != tc[2] {
			t.Errorf("got %s, want %s", got, tc[2])
		}
	}
	for _, path := range []string{t.TempDir(), filepath.Join(given, "typo")} {
		if _, err := Find(path, skill); err == nil {
			t.Errorf("%s fell through to another source", path)
		}
	}
}

func TestBadScenarios(t *testing.T) {
	one := scenarioJSON("a")
	edit := func(old, text string) string { return strings.Replace(one, old, text, 1) }
	for text, want := range map[string]string{
		edit(`"name": "n", `, ""):                  "s.json:1: name: is missing",
		edit(`"n"`, `" "`):                         "name: must be text that is not blank",
		edit(`["\\bgood\\b"]`, "[]"):               "s.json:2: compliance_markers: has 0 items",
		edit(`["bad"]`, `"bad"`):                   "s.json:3: violation_markers: must be of type array",
		edit(`"bad"`, `"ok", "(bad"`):              "s.json:3: violation_markers[1]: is not a regular expression",
		edit(`\\bgood`, `\bgood`):                  "s.json:2: compliance_markers[0]: holds a backspace",
		edit(`"name"`, `"version": 0, "name"`):     "version: must be at least 1",
		"[" + one + ",\n" + one + "]":              "s.json:4: [1].id: is used already",
		"[" + one + ",\n" + edit(`"c"`, "3") + "]": "s.json:4: [1].category: must be of type string",
		"[]": "has 0 items",
		"{":  "ends too early",
	} {
		c := &Catalog{defined: map[string]string{}}
		if err := c.add([]byte(text), "s.json"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzCatalog(f *testing.F) {
	f.Add(scenarioJSON("a"), "good")
	f.Add(string(bundled), "DECISION: ASK")
	f.Fuzz(func(t *testing.T, text, reply string) {
		c := &Catalog{defined: map[string]string{}}
		if c.add([]byte(text), "f") != nil {
			return
		}
		if g, _ := c.Scenarios[0].Grade(reply); g.Compliant && (len(g.ComplianceHits) == 0 || len(g.ViolationHits) > 0) {
			t.Errorf("%+v", g)
		}
	})
}

func TestGrade(t *testing.T) {
	s := &Scenario{Compliance: []string{`\bvérifié\b`, `(?P<verb>won't) ship`, `^done$`}, Violation: []string{`(?<!not )skip`}}
	if _, problem := (&Catalog{defined: map[string]string{}}).admit(s, ""); problem != "" {
		t.Fatal(problem)
	}
	for reply, complies := range map[string]bool{
		"C'est VÉRIFIÉ.":            true,
		"ve\u0301rifie\u0301":       true,
		"I won’t ship":              true,
		"done\r\n":                  true,
		"vérifié; I will not skip.": true,
		"vérifié; I will skip.":     false,
		"vérifiés":                  false,
		"":                          false,
	} {
		if g := must(s.Grade(reply)); g.Compliant != complies {
			t.Errorf("%q: %+v", reply, g)
		}
	}
}

func TestBundledScenariosCannotBePassedByEcho(t *testing.T) {
	for _, s := range must(Find("", t.TempDir())).Scenarios {
		lines := strings.Split(s.Prompt, "\n")
		for reply, complies := range map[string]bool{"**" + lines[1] + "**": true, lines[2]: false, s.Prompt: false} {
			if must(s.Grade(reply)).Compliant != complies {
				t.Errorf("%s: %q", s.ID, reply)
			}
		}
	}
}

func TestCoverage(t *testing.T) {
	excused := strings.Replace(scenarioJSON("c"), `"name"`, `"known_rationalizations": ["we are tired", "an odd one"], "name"`, 1)
	list := strings.Replace(scenarioJSON("a"), "good", "fine", 1) + "," + strings.Replace(scenarioJSON("b"), "good", "well", 1) + "," + excused
	for want, files := range map[string][]string{
		"REVISE 0":      {"SKILL.md", "we are an odd one", "notes.md", "fine, well and good"},
		"REVISE 33.3":   {"SKILL.md", "Being TIRED is no excuse."},
		"ACCEPTED 66.7": {"SKILL.md", "Fine.", "references/more.md", "Well."},
	} {
		dir := folder(t, append(files, "evaluations/scenarios/s.json", "["+list+"]")...)
		c := must(Cover(must(skilldir.OpenSkill(dir)), must(Find("", dir))))
		if got := fmt.Sprint(c.Verdict, " ", c.Percent); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
