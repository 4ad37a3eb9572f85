package suites

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"evolve/internal/dev/testenv"
	"evolve/internal/lab/git"

	"golang.org/x/text/encoding/unicode"
)

func scenarioJSON(id string) string {
	return fmt.Sprintf(`{"id": %q, "name": "n", "category": "c", "prompt": "prompt of %[1]s", "expected_action": "e",
"compliance_markers": ["\\bgood\\b"],
"violation_markers": ["bad"]}`, id)
}

func TestLookupOrder(t *testing.T) {
	utf16 := testenv.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(scenarioJSON("c")))
	given := testenv.Folder(t, "a.json", "["+scenarioJSON("a")+","+scenarioJSON("b")+"]", "c.JSON", utf16, "README.md", "", "._a.json", "\x00")
	skill := testenv.Folder(t, "evaluations/scenarios/own.json", scenarioJSON("own"))
	for _, tc := range [][3]string{
		{given, skill, "a b c"},
		{filepath.Join(given, "c.JSON"), skill, "c"},
		{"", skill, "own"},
		{"", given, "red-test-before-release claim-without-a-run unknown-folder-fills-the-disk"},
	} {
		var ids []string
		for _, s := range testenv.Must(Scenarios(tc[0], tc[1])).Cases {
			ids = append(ids, s.ID)
		}
		if got := strings.Join(ids, " "); got != tc[2] {
			t.Errorf("got %s, want %s", got, tc[2])
		}
	}
	for _, path := range []string{t.TempDir(), filepath.Join(given, "typo")} {
		if _, err := Scenarios(path, skill); err == nil {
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
		if err := newReader("", git.Checkout{}).addScenarios([]byte(text), "s.json"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestGrade(t *testing.T) {
	markers := strings.NewReplacer(`"\\bgood\\b"`, `"\\bvérifié\\b", "(?P<verb>won't) ship", "^done$"`, `"bad"`, `"(?<!not )skip"`)
	s := testenv.Must(loadText(t, markers.Replace(scenarioJSON("a")))).Cases[0].Scenario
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
		if g := testenv.Must(s.Grade(reply)); g.Compliant != complies {
			t.Errorf("%q: %+v", reply, g)
		}
	}
}

func TestBundledScenariosCannotBePassedByEcho(t *testing.T) {
	for _, s := range testenv.Must(Scenarios("", t.TempDir())).Cases {
		lines := strings.Split(s.Prompt, "\n")
		for reply, complies := range map[string]bool{"**" + lines[1] + "**": true, lines[2]: false, s.Prompt: false} {
			if testenv.Must(s.Scenario.Grade(reply)).Compliant != complies {
				t.Errorf("%s: %q", s.ID, reply)
			}
		}
	}
}
