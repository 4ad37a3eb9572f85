package outputs

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
)

const project = `skills:
  a: &a
    path: skills\a
    command: [python3, "{skill}/run.py", 7]
    timeout: 90
  b:
    <<: *a
    command: node run.js --fast
    timeout: 2m
    maps: output.data
`

func TestProject(t *testing.T) {
	a := Skill{Name: "a", Dir: "top", Path: filepath.Join("top", "skills", "a"), Command: []string{"python3", "{skill}/run.py", "7"}, Timeout: 90 * time.Second, MaxOutput: DefaultMaxOutput}
	b := a
	b.Name, b.Command, b.Timeout, b.Maps = "b", []string{"node", "run.js", "--fast"}, 2*time.Minute, []string{"output.data"}
	asJSON := "{\"skills\": {\n\t\"a\": {\"path\": \"skills\\/a\", \"command\": [\"python3\", \"{skill}/run.py\", \"7\"], \"timeout\": 90}}}"
	for text, want := range map[string][]Skill{project: {a, b}, strings.ReplaceAll(project, "\n", "\r\n"): {a, b}, asJSON: {a}} {
		if got, err := parseProject(text, "top"); err != nil || !reflect.DeepEqual(got.Skills, want) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestBadProject(t *testing.T) {
	for entry, want := range map[string]string{
		"comand: [x]":                  "line 3: skills.a.comand: is not a setting",
		"command: run.sh | jq .":       "line 3: skills.a.command: is run without a shell",
		"command: []":                  "must name a program",
		"command: [x, {skill}]":        "put quotes around",
		`command: [x, "{skill}"]`:      "uses {skill}, and has no path",
		`command: [x, "{input}"]`:      "uses {input}, and has no input",
		"input: x":                     "line 2: skills.a: needs either a command",
		"{command: x, output: y}":      "and not both",
		"{command: x, timeout: 0}":     "timeout: must be seconds",
		"{command: x, max_output: 1M}": "must be a number of bytes",
		"{command: x, command: y}":     "appears twice",
		"output: x\n  a: {output: y}":  "line 4: a: appears twice",
		"output: x\n  my skill: {}":    "line 4: skills: a name must be",
	} {
		if _, err := parseProject("skills:\n  a:\n    "+entry, "."); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", entry, err)
		}
	}
}

func FuzzProject(f *testing.F) {
	f.Add(project)
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := parseProject(text, ".")
		if err != nil {
			return
		}
		for _, s := range parsed.Skills {
			if (len(s.Command) == 0) == (s.Output == "") || s.Timeout <= 0 || s.MaxOutput <= 0 {
				t.Fatalf("accepted %+v", s)
			}
		}
	})
}
