package packages

import (
	"fmt"
	"strings"
	"testing"

	"evolve/contracts/fault"
	"evolve/internal/dev/testenv"
)

const (
	about = "description: Tidies tables whose rows are ragged, and says what it changed.\n"
	cases = `cases:
  - {id: a, prompt: p, rubric: [r], trigger_expected: true, assertions: [{type: contains, target: x, weight: 0.5}]}
  - {id: b, prompt: p, rubric: [r], trigger_expected: no, oracle_verdict: null}
  - {id: c, prompt: p, rubric: [r], trigger_expected: false, fixtures: []}
`
)

func definition(extra string) string {
	return "---\nname: tidy\n" + about + "metadata: {version: 1.0.0}\n" + extra + "---\n"
}

func write(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		testenv.Write(t, ".", name, text)
	}
}

func messages(r *Record) string {
	var all []string
	for _, f := range r.Findings {
		all = append(all, f.Message)
	}
	return strings.Join(all, " / ")
}

func problems(v Validator) string {
	var all []string
	for _, p := range v.Problems {
		all = append(all, fmt.Sprint(p.Line, ": ", p.Message))
	}
	return strings.Join(all, " / ")
}

func TestEveryType(t *testing.T) {
	for name, c := range map[string]struct{ sound, faulty, static, validator string }{
		"skill":   {},
		"rule":    {},
		"agent":   {"model: haiku\ncolor: blue\n", "model: gpt\n", "Missing required frontmatter field: color", "5: `model` must be opus, sonnet or haiku / 2: `color` is missing, and must be a string"},
		"hook":    {"hook: {events: [Stop], handler: {type: command, command: x}}\n", "hook: {events: [], handler: x}\n", "", "5: `hook.events` must be a list of at least one event / 5: `hook.handler` must be a map with `type` and `command`"},
		"command": {"command: {syntax: /tidy}\n", "", "", "2: `command` is missing, and must be a map"},
		"utility": {"utility: {runtime: python}\n", "utility: {}\n", "Missing required frontmatter field: utility", "5: `utility.runtime` is missing, and must be a string"},
		"preset":  {"preset: {packages: {skills: [a]}}\n", "preset: {packages: {skills: []}}\n", "", "5: `preset.packages` must be a list or map of at least one package"},
	} {
		t.Run(name, func(t *testing.T) {
			typ := ParseType(name)
			write(t, map[string]string{
				"a/" + typ.Dir + "/tidy/" + typ.File: definition(c.sound), "a/" + typ.Dir + "/tidy/" + casesFile: cases, "b/" + typ.Dir + "/tidy/" + typ.File: definition(c.faulty),
			})
			if a := Run([]string{"a"}, nil); len(a.Entries) != 1 || a.Entries[0].Type != name || a.Fails(true) {
				t.Errorf("the sound one: %+v", a.Entries[0])
			}
			e := Run([]string{"b"}, nil).Entries[0]
			if messages(e.Record) != c.static || problems(e.Validators[0]) != c.validator {
				t.Errorf("static: %s\nvalidator: %s", messages(e.Record), problems(e.Validators[0]))
			}
		})
	}
}

func TestRecordMessages(t *testing.T) {
	const noBlock = "Invalid YAML frontmatter: No valid YAML frontmatter found"
	front := func(yaml string) string { return "---\n" + yaml + "\n---\n" }
	for _, c := range []struct{ folder, text, want string }{
		{"tidy", strings.ReplaceAll(definition(""), "\n", "\r\n"), ""},
		{"表格", front("name: 表格\ndescription: d"), ""},
		{"123", front("name: 123\ndescription: d"), ""},
		{"tidy", "# Tidy\n", noBlock},
		{"tidy", "\ufeff" + definition(""), noBlock},
		{"tidy", strings.TrimSuffix(definition(""), "\n"), noBlock},
		{"tidy", front("name: tidy\ndescription: a: b"), "Invalid YAML frontmatter: line 3: mapping values are not allowed in this context"},
		{"tidy", front("- a"), "Frontmatter must be a mapping"},
		{"tidy", front("description: off"), "Missing required frontmatter field: name / Missing required frontmatter field: description / Frontmatter name '' does not match directory 'tidy'"},
		{"Tidy_2", front("name: tidy\ndescription: d\nversion: 1.10"), "Frontmatter name 'tidy' does not match directory 'Tidy_2' / Invalid package version: 1.1 / Package directory 'Tidy_2' is not kebab-case"},
		{"tidy", front("name: tidy\ndescription: d\nversion:"), "Invalid package version: None"},
		{"tidy", front("name: tidy\ndescription: d\nversion: bad\nmetadata: {version: 1.2.3}"), ""},
	} {
		write(t, map[string]string{"skills/" + c.folder + "/SKILL.md": c.text})
		if r := Run(nil, nil).Entries[0].Record; messages(r) != c.want || (r.Status == Pass) != (c.want == "") {
			t.Errorf("%q: %s: %s", c.text, r.Status, messages(r))
		}
	}
}

func TestReferencesAndCases(t *testing.T) {
	write(t, map[string]string{
		"skills/tidy/SKILL.md": definition("") + "See references/a.md. And [b](references/a%20b.md), `assets/*.png`, https://example.com/assets/x.png.\n" +
			"```\nreferences/example.md\n```\n**references/deep/gone.md**\n[c](gone.md) and ../agents/x, [d](../other/SKILL.md)\n",
		"skills/tidy/references/a.md": "", "skills/tidy/references/a b.md": "",
		"skills/tidy/" + casesFile: "cases:\n- {id: a, prompt: p, rubric: [r], trigger_expected: true}\n" +
			"- {id: a, rubric: r, trigger_expected: 'false', assertions: [{type: equals, target: x, weight: 2}]}\n",
		"skills/worn/SKILL.md": "---\nname: worn\nmetadata: {status: deprecated}\n---\n",
	})
	entries := Run(nil, nil).Entries
	if got, want := problems(entries[0].Validators[1]), "10: references/deep/gone.md does not exist / 11: gone.md does not exist / "+
		"11: ../other/SKILL.md lies outside the package / 11: ../agents/ points into another package"; got != want {
		t.Errorf("references: %s", got)
	}
	got := problems(entries[0].Validators[2])
	for _, want := range []string{"3: `id`", "3: `trigger_expected`", "3: `prompt`", "3: `rubric`", "3: `assertions.type`", "3: `assertions.weight`", "there are 1 and 0"} {
		if !strings.Contains(got, want) {
			t.Errorf("evals: no %q in %s", want, got)
		}
	}
	if entries[0].Status() != Pass || entries[1].Validators[2].Status != NotRun {
		t.Error("validators must not change the record, and a deprecated package needs no cases")
	}
}

func TestScope(t *testing.T) {
	write(t, map[string]string{
		"skills/tidy/SKILL.md": definition(""), "skills/bare/agents/openai.yaml": "", "skills/.hidden/SKILL.md": "", "skills/odd/SKILL.md/x": "",
		"rules/tidy/RULE.md": definition(""), "alone/tidy/SKILL.md": definition(""), "skills/README.md": "",
	})
	for _, c := range []struct {
		paths []string
		only  []*Type
		want  string
		fails bool
	}{
		{nil, nil, "catalog: skills/bare NOT_RUN, skills/odd NOT_RUN, skills/tidy PASS, rules/tidy PASS", false},
		{nil, []*Type{ParseType("Rules")}, "catalog filtered by type: rules/tidy PASS", false},
		{[]string{"rules"}, nil, "catalog: rules/tidy PASS", false},
		{[]string{"skills/tidy/SKILL.md", "./skills/tidy/"}, nil, "one package: skills/tidy PASS", false},
		{[]string{"skills/bare"}, nil, "one package: skills/bare FAIL", true},
		{[]string{"gone", "alone", "skills/README.md", "alone/tidy"}, nil, "several paths: gone NOT_RUN, alone NOT_RUN, skills/README.md NOT_RUN, alone/tidy PASS", true},
	} {
		a := Run(c.paths, c.only)
		var got []string
		for _, e := range a.Entries {
			got = append(got, e.Path+" "+string(e.Status()))
		}
		if got := a.Branch + ": " + strings.Join(got, ", "); got != c.want || a.Fails(false) != c.fails {
			t.Errorf("%v: %s, fails = %v", c.paths, got, a.Fails(false))
		}
	}
}

func TestBadFindingsAreRefused(t *testing.T) {
	const rest = "severity: low, evidence: e, remedy: r"
	for text, want := range map[string]string{
		"- {package: skills/tidy, " + rest + "}":                                    "",
		"- {package: tidy, " + rest + "}":                                           "could be skills/tidy or rules/tidy",
		"- {package: tdiy, " + rest + "}":                                           "is not in scope",
		"- {" + rest + "}":                                                          "package: is missing",
		"\n- {package: rules/tidy, severity: HIGH, remedy: r}":                      "f.yaml:2: evidence: is missing",
		"- {package: rules/tidy, severity: 9, evidence: e, remedy: r}":              "must be CRITICAL",
		"- {package: rules/tidy, score: 9, " + rest + "}":                           "score: is not a known key",
		"coverage: [{package: rules/tidy, branch: b, state: done}]":                 "must be inspected",
		"observations: [{package: rules/tidy, case: c, environment: e, result: r}]": "artifact: is missing",
		"notes: []": "is not one of",
		"":          "must be a list of findings",
	} {
		write(t, map[string]string{"skills/tidy/SKILL.md": definition(""), "rules/tidy/RULE.md": definition(""), "f.yaml": text})
		err := Run(nil, nil).Merge("f.yaml")
		if want == "" && err != nil || want != "" && (!fault.Is(err, "findings-invalid") || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q: %v", text, err)
		}
	}
}
