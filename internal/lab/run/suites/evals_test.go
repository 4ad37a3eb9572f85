package suites

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evolve/contracts/fault"
	"evolve/internal/dev/testenv"
	"evolve/internal/lab/git"
)

func loadText(t testing.TB, text string, files ...string) (*Suite, error) {
	dir := testenv.Folder(t, append(files, EvalsFile, text)...)
	return Load(Own(dir), git.Checkout{Dir: dir})
}

func describe(s *Suite) (text string) {
	for _, c := range s.Cases {
		text += "<" + c.Label + ">"
		for _, input := range c.Inputs {
			text += fmt.Sprintf(" %s=%s", input.Name, input.Content)
		}
		for _, check := range c.Checks {
			text += fmt.Sprintf(" %s(%s)", check.Kind, check.Text)
		}
	}
	return text + strings.Join(s.Unread, " unread")
}

func TestTheShapesThatSuitesHave(t *testing.T) {
	eval := func(fields string) string {
		return `{"skill_name": "s", "evals": [{"id": 0, "prompt": "p", ` + fields + `}]}`
	}
	for text, want := range map[string]string{
		eval(`"expected_output": "e", "files": [], "expectations": ["a", " ", "b"]`):                      "<0 p> words(a) words(b)",
		eval(`"name": "n", "expected_output": "e", "assertions": [], "files": null`):                      "<0 n> words(e)",
		eval(`"expected_output": {"has": ["x", 2]}`):                                                      "<0 p> words({has: [x; 2]})",
		eval(`"assertions": [{"id": "i", "text": "a", "type": "contains"}, {"name": "n", "check": "b"}]`): "<0 p> words(a) words(b)",
		eval(`"assertions": ["a"], "Expectations": [{"description": "a"}]`):                               "<0 p> words(a)",
		eval(`"assertions": [{"type": "contains", "value": "x", "target": "log"}]`):                       "<0 p> words(type: contains; value: x; target: log)",
		eval(`"scorers": [{"type": "regex", "pattern": "a+"}, {"type": "judge", "criterion": "c"}]`):      "<0 p> pattern(the reply matches a+) words(c)",
		eval(`"expected_output": "e", "tags": ["t"], "must_have": ["x"]`):                                 "<0 p> words(e)must_have",
		eval(`"expected": "e", "files": ["evals\\in\\a", "in/b", {"path": "c", "content": "3"}]`):         "<0 p> evals/in/a=1 in/b=2 c=3 words(e)",
		"\ufeff" + `[{"query": "q", "should_trigger": true}, {"query": "r", "should_trigger": "False"}]`:  "<q> opened(opens the skill)<r> opened(leaves the skill unopened)",
		`{"test_cases": [{"id": "named", "input": "p", "expected_behavior": ["a"]}]}`:                     "<named> words(a)",
		`{"query": "q", "expected_behavior": "a"}`:                                                        "<q> words(a)",
		scenarioJSON("s"): "<s> markers(e)",
	} {
		s, err := loadText(t, text, "evals/in/a", "1", "evals/in/b", "2")
		if err != nil || describe(s) != want {
			t.Errorf("%s: %v\n got %s\nwant %s", text, err, describe(s), want)
		}
	}
}

func TestBadEvals(t *testing.T) {
	eval := func(fields string) string { return "{\"evals\": [\n{\"prompt\": \"p\",\n" + fields + "}]}" }
	for text, want := range map[string]string{
		`{"evals": []}`:                   "holds no case",
		`{"skill": "s"}`:                  `has no list of "evals"`,
		"{\n,":                            "evals.json:2: is not JSON",
		`[{"id": 1}]`:                     `[0]: has no "prompt"`,
		eval(`"id": 1`):                   "evals.json:2: evals[0]: has nothing to check",
		eval(`"should_trigger": "maybe"`): "evals.json:3: evals[0].should_trigger: must be true or false",
		eval(`"expected": "e", "files": ["gone"]`):                             "evals.json:3: evals[0].files[0]: there is no gone",
		eval(`"expected": "e", "files": ["../secret"]`):                        "must be a path inside the skill",
		eval(`"expected": "e", "files": ["/etc"]`):                             "must be a path inside the skill",
		eval(`"checks": [{"type": "regex", "pattern": "("}]`):                  "evals[0].checks[0].pattern: is not a regular expression",
		eval(`"checks": [{"type": "file_exists", "path": "../x"}]`):            "must lie in the work folder",
		eval(`"checks": [{"type": "command", "value": "x", "exit_code": -1}]`): "exit_code: must be a number",
		`[{"query": "q", "expected": "a"}, {"query": "q", "expected": "b"}]`:   "[1]: its id, or its prompt if it has none, is used already",
	} {
		if _, err := loadText(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAnInputMayNotBeALinkOutOfTheSkill(t *testing.T) {
	dir := testenv.Folder(t, EvalsFile, `[{"query": "q", "expected": "e", "files": ["key"]}]`)
	if err := os.Symlink(filepath.Join(testenv.Folder(t, "key", "secret"), "key"), filepath.Join(dir, "key")); err != nil {
		t.Skip("needs symbolic links: ", err)
	}
	if _, err := Load(Own(dir), git.Checkout{Dir: dir}); !fault.Is(err, "invalid-evals") {
		t.Error(err)
	}
}

func TestACaseIsItsContent(t *testing.T) {
	const text = `[{"id": 1, "prompt": "p", "files": ["in"], "expectations": ["a", "b"]}]`
	digest := func(input string, edits ...string) string {
		return string(testenv.Must(loadText(t, strings.NewReplacer(edits...).Replace(text), "in", input)).Cases[0].Digest)
	}
	if digest("x") != digest("x", `1`, `"renamed"`, `"a", "b"`, `"b", {"text": "a"}`) {
		t.Error("a new name, order or spelling made another case")
	}
	for _, other := range []string{digest("y"), digest("x", `"p"`, `"q"`), digest("x", `, "b"`, ``)} {
		if other == digest("x") {
			t.Error("another input, prompt or check made the same case")
		}
	}
}

func TestSuitesPastTheLimitsAreRefused(t *testing.T) {
	cases := make([]string, maxCases+1)
	for i := range cases {
		cases[i] = fmt.Sprintf(`{"query":"%d","expected":"e"}`, i)
	}
	for text, want := range map[string]string{
		"[" + strings.Join(cases, ",") + "]": "[10000]: a suite may hold 10000 cases",
		`[{"prompt":"p","checks":[{"type":"regex","value":"` + strings.Repeat("(a|b)", 400_000) + `"}]}]`: "patterns, of 1 MiB in all",
	} {
		if _, err := loadText(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzSuite(f *testing.F) {
	f.Add(scenarioJSON("a"))
	f.Add(string(bundled))
	f.Add(`{"evals": [{"id": 1, "prompt": "p", "files": [{"path": "a", "content": ""}], "assertions": ["a", {"type": "not_regex", "value": "b", "path": "*"}]}]}`)
	f.Add(`[{"query": "q", "should_trigger": false}]`)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		r, file := newReader("", git.Checkout{Dir: dir}), filepath.Join(dir, "f")
		if r.measure([]byte(text), file) != nil || r.add([]byte(text), file) != nil {
			return
		}
		for _, c := range r.suite.Cases {
			if len(c.Checks) == 0 || c.Prompt == "" || r.suite.Case(c.ID) != c {
				t.Errorf("%+v", c)
			}
		}
	})
}
