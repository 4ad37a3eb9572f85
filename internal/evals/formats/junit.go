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

// A junitScope is an open element.
type junitScope struct {
	element, suite string
	facts          *junitFacts

	stated scalar.Amount // a suite's own count of its tests
	before int           // the tests before it
}

// junitFacts are what an element hands down to those inside. They are shared, and never changed.
type junitFacts struct {
	arm, model, runtime string
	when                scalar.Moment
}

// A junitOutcome is how a test ended. The gravest comes last.
type junitOutcome int8

const (
	junitPassed junitOutcome = iota
	junitSkipped
	junitFailed
	junitBroke
)

// junitElements are the children of a test case that say how it ended.
var junitElements = map[string]junitOutcome{"skipped": junitSkipped, "failure": junitFailed, "error": junitBroke}

// junitStatuses are for runners that may say so only in an attribute, as
// GoogleTest and CTest do of a disabled test. A child outranks it.
var junitStatuses = map[string]junitOutcome{
	"notrun": junitSkipped, "disabled": junitSkipped, "skipped": junitSkipped, "untested": junitSkipped,
	"fail": junitFailed, "failed": junitFailed, "error": junitBroke,
}

type junit struct {
	*sheet
	open []junitScope
	held []junitTest

	test    *junitTest   // the open one
	worst   junitOutcome // of its children
	trouble evals.Trouble

	flaky, retried, numbered, miscounted, brokenSuites, notTests int
}

const maxXMLDepth = 256

func readJUnit(s *sheet, text *bufio.Reader, _ *Options) error {
	r := &junit{sheet: s, open: []junitScope{{facts: new(junitFacts)}}}
	if err := s.elements(text, r); err != nil {
		return err
	}
	err := r.flush(scalar.Amount{})
	r.caution()
	return err
}

// seen returns how many testcase elements there have been, but for retries.
func (r *junit) seen() int { return r.Len() + len(r.held) + r.notTests }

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
		scope.facts = new(*scope.facts)
		scope.facts.when = when
	}
	switch outcome := junitElements[scope.element]; {
	case scope.element == "testsuite":
		if err := r.flush(scalar.Amount{}); err != nil {
			return err
		}
		scope.suite, scope.before = attr("name"), r.seen()
		scope.stated.Value, scope.stated.Known = scalar.ParseNumber(attr("tests"))
	case scope.element == "testcase":
		r.test = &junitTest{class: attr("classname"), name: attr("name"), line: int32(line)}
		r.test.seconds, r.test.outcome = junitSeconds(attr("time")), junitStatuses[strings.ToLower(attr("status"))]
		r.worst, r.trouble = junitPassed, evals.Trouble{}
	case scope.element == "property" && len(r.open) > 2: // inside <properties>, inside what it describes
		r.open[len(r.open)-2].set(attr("name"), attr("value"))
	case r.test == nil && outcome >= junitFailed:
		r.brokenSuites++
	case r.test == nil:
	case scope.element == "flakyFailure" || scope.element == "flakyError":
		r.flaky++
	case outcome > r.worst:
		r.worst, r.test.outcome = outcome, outcome
		r.trouble = evals.Trouble{Kind: attr("type"), Message: attr("message")}
	}
	r.open = append(r.open, scope)
	return nil
}

// text takes a failure's body for its message, where it has none.
func (r *junit) text(text []byte) {
	const most = 2000
	if inside := junitElements[r.open[len(r.open)-1].element]; inside >= junitFailed && inside == r.worst && r.trouble.Message == "" {
		text = bytes.TrimSpace(text)
		r.trouble.Message = string(text[:min(len(text), most)])
	}
}

func (s *junitScope) set(property, value string) {
	facts := *s.facts
	switch strings.ToLower(property) {
	case "arm":
		facts.arm = scalar.Keyword(value)
	case "model":
		facts.model = value
	case "runtime":
		facts.runtime = value
	default:
		return
	}
	s.facts = &facts
}

func (r *junit) leave() error {
	scope := r.open[len(r.open)-1]
	r.open = r.open[:len(r.open)-1]
	switch {
	case scope.element == "testcase" && r.test != nil:
		return r.endTest(scope)
	case scope.element != "testsuite":
		return nil
	}
	// The tests that are held are the last of those that the suite counts.
	earlier := r.seen() - len(r.held) - scope.before
	err := r.flush(scalar.Amount{Value: scope.stated.Value - float64(earlier), Known: scope.stated.Known})
	if scope.stated.Known && scope.stated.Value != float64(r.seen()-scope.before) {
		r.miscounted++
	}
	return err
}

func (r *junit) endTest(scope junitScope) error {
	t := r.test
	r.test = nil
	if !t.isTest(r.trouble.Message) {
		r.notTests++
		return nil
	}
	t.class, t.scope = firstOf(t.class, scope.suite), scope.facts
	switch t.outcome {
	case junitSkipped:
		t.trouble = trials.Skipped
	case junitBroke:
		t.trouble = cmp.Or(r.trouble.Class(), trials.Crash)
	case junitFailed: // most runners call any exception a failure, the model's API's too
		if class := r.trouble.Class(); class.Infrastructure() {
			t.trouble = class
		}
	}
	r.held = append(r.held, *t)
	if len(r.held) == maxJUnitHeld {
		return r.flush(scalar.Amount{})
	}
	return nil
}

func (r *junit) caution() {
	warnOf := func(count int, format string) {
		if count > 0 {
			r.Warn(format, count)
		}
	}
	warnOf(r.miscounted, "in %d of its suites, the number of tests in the summary is not the number of test cases")
	if len(r.Settings) == 1 {
		warnOf(r.Len()-r.Cases()-r.numbered, "%d of its tests have the name of an earlier one, and count as its repeats")
	}
	warnOf(r.brokenSuites, "%d of its suites failed outside any test, so cases may be missing")
	warnOf(r.notTests, "%d of its test cases are no test, such as an error in collecting them, and are left out; cases may be missing")
	warnOf(r.flaky, "%d failed attempts were retried until they passed; those tests count as passed")
	warnOf(r.retried, "%d of its test cases are tries that were made again; only each test's last try counts")
}

// junitSeconds reads 1.5, 1,234.5 and 1,5.
func junitSeconds(text string) (seconds scalar.Amount) {
	if strings.Contains(text, ".") {
		text = strings.ReplaceAll(text, ",", "")
	}
	seconds.Value, seconds.Known = scalar.ParseDecimal(text)
	return seconds
}
