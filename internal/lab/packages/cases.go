package packages

import (
	"slices"
	"strings"

	"evolve/internal/lab/skilldir"
	"evolve/internal/lab/skilldir/node"
)

const casesFile = "evals/cases.yaml"

// cases checks the form of a package's eval cases. It runs none of them.
func (v *validation) cases(p *skilldir.Package) {
	f := p.File(casesFile)
	if f == nil {
		v.problem(1, "the file is missing")
		return
	}
	if why := f.Content().Unread(); why != "" {
		v.unread(why)
		return
	}
	root, err := node.YAML(f.Content().Text, 1)
	if err != nil && err.TooLarge {
		v.unread(err.Reason)
		return
	}
	if err != nil {
		v.problem(err.Line, "not valid YAML: %s", err.Reason)
		return
	}
	cases := root.Get("cases").Items()
	v.require(len(cases) > 0, root, "cases", "a list of at least one case")
	if len(cases) == 0 {
		return
	}
	seen, expected := map[string]bool{}, map[bool]int{}
	for _, c := range cases {
		if !c.IsMap() {
			v.problem(c.Line(), "a case is %s, and must be a map", c.Kind())
			continue
		}
		id := c.Get("id").Text()
		v.require(id != "" && !seen[id], c, "id", "a name that no other case has")
		seen[id] = true
		triggers, isBool := c.Get("trigger_expected").Bool()
		v.require(isBool, c, "trigger_expected", "true or false")
		if isBool {
			expected[triggers]++
		}
		v.caseFields(c)
	}
	if expected[true] < 1 || expected[false] < 2 {
		v.problem(root.Line(), "at least 1 case must expect the package to trigger and 2 must not; there are %d and %d", expected[true], expected[false])
	}
}

func (v *validation) caseFields(c node.Value) {
	v.require(isText(c.Get("prompt")), c, "prompt", "a string")
	v.require(len(c.Get("rubric").Items()) > 0, c, "rubric", "a list of at least one criterion")
	for _, key := range []string{"fixtures", "assertions"} {
		v.require(!c.Get(key).IsSet() || c.Get(key).IsList(), c, key, "a list")
	}
	verdict := c.Get("oracle_verdict")
	v.require(!verdict.IsSet() || verdict.Text() == "pass" || verdict.Text() == "fail", c, "oracle_verdict", "null, pass or fail")
	types := []string{"contains", "not_contains", "matches_regex", "output_format", "calls_tool"}
	for _, a := range c.Get("assertions").Items() {
		v.require(slices.Contains(types, a.Get("type").Text()), a, "assertions.type", "one of "+strings.Join(types, ", "))
		v.require(a.Get("target").IsString(), a, "assertions.target", "a string")
		weight, isNumber := a.Get("weight").Number()
		v.require(!a.Get("weight").Exists() || isNumber && 0 <= weight && weight <= 1, a, "assertions.weight", "a number from 0 to 1")
	}
}
