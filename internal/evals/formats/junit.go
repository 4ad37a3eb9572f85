package formats

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/xml"
	"slices"
	"strings"

	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
	"evolve/trials"
)

// JUnit XML has no one definition. The counts in its attributes are often
// missing or wrong, so the elements are counted.

func looksLikeJUnit(head []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(head), []byte("<")) && bytes.Contains(head, []byte("<testsuite"))
}

// A junitScope is an open element, with what it hands down to those inside.
type junitScope struct {
	element, suite string
	evals.Setting
	when scalar.Moment

	stated scalar.Amount // a suite's own count of its tests
	before int           // the rows before it
}

type junit struct {
	*sheet
	open  []junitScope
	test  *evals.Entry
	worst int // the gravest outcome in the open test, as an index of junitOutcomes

	flaky, miscounted, brokenSuites int
}

// junitOutcomes are the children of a test case that say how it ended, the gravest last.
var junitOutcomes = []string{"", "skipped", "failure", "error"}

// junitStatuses are for runners that may say so only in an attribute, as
// GoogleTest and CTest do of a disabled test. A child outranks it.
var junitStatuses = map[string]string{
	"notrun": "skipped", "disabled": "skipped", "skipped": "skipped", "untested": "skipped",
	"fail": "failure", "failed": "failure", "error": "error",
}

const maxXMLDepth = 256

func readJUnit(s *sheet, text *bufio.Reader, _ *Options) error {
	r := &junit{sheet: s, open: make([]junitScope, 1)}
	defer r.end()
	return s.elements(text, r.enter, r.leave)
}

func (r *junit) enter(tag xml.StartElement, line int) error {
	if len(r.open) > maxXMLDepth {
		return r.Refuse(line, "the XML is nested deeper than the limit of %d levels", maxXMLDepth)
	}
	attr := func(name string) string {
		if i := slices.IndexFunc(tag.Attr, func(a xml.Attr) bool { return a.Name.Local == name }); i >= 0 {
			return strings.TrimSpace(tag.Attr[i].Value)
		}
		return ""
	}
	scope := r.open[len(r.open)-1]
	scope.element, scope.stated = tag.Name.Local, scalar.Amount{}
	if when, ok := scalar.ParseMoment(attr("timestamp")); ok {
		scope.when = when
	}
	switch outcome := slices.Index(junitOutcomes, scope.element); {
	case scope.element == "testsuite":
		scope.suite, scope.before = attr("name"), r.Len()
		scope.stated.Value, scope.stated.Known = scalar.ParseNumber(attr("tests"))
	case scope.element == "testcase":
		r.test, r.worst = &evals.Entry{Line: line, Order: int64(r.Len()), Score: scalar.ScoreOf(1), Seconds: junitSeconds(attr("time"))}, 0
		r.test.Name = firstOf(strings.Trim(firstOf(attr("classname"), scope.suite)+"."+attr("name"), "."), evals.Unnamed)
		if outcome := junitStatuses[strings.ToLower(attr("status"))]; outcome != "" {
			r.test.Score, r.test.Class = junitOutcome(outcome, "")
		}
	case scope.element == "property" && len(r.open) > 2: // inside <properties>, inside what it describes
		r.open[len(r.open)-2].set(attr("name"), attr("value"))
	case r.test == nil && (scope.element == "error" || scope.element == "failure"):
		r.brokenSuites++
	case r.test == nil:
	case scope.element == "flakyFailure" || scope.element == "flakyError":
		r.flaky++
	case outcome > r.worst:
		r.worst = outcome
		r.test.Score, r.test.Class = junitOutcome(scope.element, attr("type")+" "+attr("message"))
	}
	r.open = append(r.open, scope)
	return nil
}

func junitOutcome(element, message string) (scalar.Share, trials.ErrorClass) {
	switch element {
	case "failure":
		return scalar.ScoreOf(0), ""
	case "error":
		return scalar.Share{}, cmp.Or(evals.Classify(message), trials.Crash)
	}
	return scalar.Share{}, trials.Skipped
}

func (s *junitScope) set(property, value string) {
	switch strings.ToLower(property) {
	case "arm":
		s.Arm = scalar.Keyword(value)
	case "model":
		s.Model = value
	case "runtime":
		s.Runtime = value
	}
}

func (r *junit) leave() error {
	scope := r.open[len(r.open)-1]
	r.open = r.open[:len(r.open)-1]
	if scope.stated.Known && scope.stated.Value != float64(r.Len()-scope.before) {
		r.miscounted++
	}
	if scope.element != "testcase" || r.test == nil {
		return nil
	}
	test := r.test
	test.Setting, test.When, r.test = scope.Setting, scope.when, nil
	return r.Add(test)
}

func (r *junit) end() {
	if r.miscounted > 0 {
		r.Warn("in %d of its suites, the number of tests in the summary is not the number of test cases", r.miscounted)
	}
	if again := r.Len() - r.Cases(); again > 0 && len(r.Settings) == 1 {
		r.Warn("%d of its tests have the name of an earlier one, and count as its repeats", again)
	}
	if r.brokenSuites > 0 {
		r.Warn("%d of its suites failed outside any test, so cases may be missing", r.brokenSuites)
	}
	if r.flaky > 0 {
		r.Warn("%d failed attempts were retried until they passed; those tests count as passed", r.flaky)
	}
}

// junitSeconds reads 1.5, 1,234.5 and 1,5.
func junitSeconds(text string) (seconds scalar.Amount) {
	if strings.Contains(text, ".") {
		text = strings.ReplaceAll(text, ",", "")
	}
	seconds.Value, seconds.Known = scalar.ParseNumber(strings.Replace(text, ",", ".", 1))
	return seconds
}
