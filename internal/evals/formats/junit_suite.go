package formats

import (
	"slices"
	"strings"

	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
	"evolve/internal/text/lazy"
	"evolve/trials"
)

// A junitTest is one testcase element. They are held until their suite ends, since
// only all of them show which are retries and which are numbered repeats.
type junitTest struct {
	class, name string
	scope       *junitFacts
	seconds     scalar.Amount
	trouble     trials.ErrorClass
	line        int32
	outcome     junitOutcome
}

// maxJUnitHeld is the most tests that are held. A longer suite is read in parts.
const maxJUnitHeld = 50_000

var (
	// "name (trial 2)" is Vally's, and "repetition 2 of 5" JUnit 5's.
	numberedTest = lazy.Regexp(`(?i)^(.*?)\s*(?:[(\[](?:trial|run|repeat|repetition|epoch)[ #=_-]*(\d+)(?:(?: of |/)\d+)?[)\]]|repetition (\d+) of \d+)$`)
	// pytest-repeat writes name[2-5] or name[parameter-2-5].
	pytestRepeat = lazy.Regexp(`^(.*?)(?:\[|(\[.*)-)(\d+)-(\d+)\]$`)
	// notTest matches what runners report in a test's place when a suite or its set-up breaks.
	notTest = lazy.Regexp(`^(initializationError|executionError|classMethod|Test suite failed to run)$|"(before|after) all" hook`)
)

// isTest reports whether the element stands for a test. message is that of its outcome.
func (t *junitTest) isTest(message string) bool {
	switch {
	case t.name == "" && t.class == "": // as pytest leaves when it is interrupted
		return false
	case t.outcome == junitPassed:
		return true
	}
	pytests := message == "collection failure" || message == "collection skipped" || t.class == "pytest" && t.name == "internal"
	return !pytests && !notTest().MatchString(t.name) && (t.name != "TestMain" || t.class != "")
}

// withoutRetries drops the empty elements that pytest's retry plugins leave for each
// failed try. They look like passes, but the suite's own count leaves them out.
func withoutRetries(tests []junitTest, stated scalar.Amount) []junitTest {
	if !stated.Known || stated.Value >= float64(len(tests)) {
		return tests
	}
	var kept []junitTest
	triedAgain := map[[2]string]bool{}
	for _, t := range slices.Backward(tests) {
		key := [2]string{t.class, t.name}
		if t.outcome != junitPassed || !triedAgain[key] {
			kept = append(kept, t)
		}
		triedAgain[key] = true
	}
	if float64(len(kept)) > stated.Value { // so the count is only wrong
		return tests
	}
	slices.Reverse(kept)
	return kept
}

// junitRepeats tells a test's name from the number of its repeat.
type junitRepeats map[[3]string]int // how many tests have each class, name and count of pytest-repeat's

func repeatsIn(tests []junitTest) junitRepeats {
	found := junitRepeats{}
	for _, t := range tests {
		if name, _, count := t.asPytestRepeat(); count != "" {
			found[[3]string{t.class, name, count}]++
		}
	}
	return found
}

// endsInNumber spares most names the search for a repeat.
func (t *junitTest) endsInNumber() bool {
	inside := strings.TrimRight(t.name, ")]")
	return strings.TrimRight(inside, "0123456789") != inside && strings.ContainsAny(inside, " [(")
}

func (t *junitTest) asPytestRepeat() (name string, repeat int32, count string) {
	if !t.endsInNumber() {
		return "", 0, ""
	}
	parts := pytestRepeat().FindStringSubmatch(t.name)
	if parts == nil {
		return "", 0, ""
	}
	repeat, _ = scalar.ParseCount(parts[3])
	if most, _ := scalar.ParseCount(parts[4]); most < 2 || repeat < 1 || repeat > most {
		return "", 0, ""
	}
	if parts[2] != "" {
		parts[2] += "]"
	}
	return parts[1] + parts[2], repeat, parts[4]
}

// split returns the test's case and repeat, which is 0 if its name has none.
func (found junitRepeats) split(t *junitTest) (string, int32) {
	name, repeat := t.name, int32(0)
	// Parameters may look like pytest-repeat's numbers, so all of 1 to N must be there.
	own, number, count := t.asPytestRepeat()
	if most, _ := scalar.ParseCount(count); count != "" && found[[3]string{t.class, own, count}] == int(most) {
		name, repeat = own, number
	} else if t.endsInNumber() {
		if parts := numberedTest().FindStringSubmatch(name); parts != nil {
			name = parts[1]
			repeat, _ = scalar.ParseCount(parts[2] + parts[3])
		}
	}
	if name != t.name && strings.HasSuffix(t.class, "."+name) { // Vally repeats the name in the class
		name = ""
	}
	return strings.Trim(t.class+"."+name, "."), repeat
}

// flush adds the tests that are held. stated is their suite's count of them.
func (r *junit) flush(stated scalar.Amount) error {
	tests := withoutRetries(r.held, stated)
	r.retried += len(r.held) - len(tests)
	r.held = r.held[:0]
	repeats := repeatsIn(tests)
	for i := range tests {
		t := &tests[i]
		e := evals.Entry{Line: int(t.line), Class: t.trouble, Seconds: t.seconds}
		e.Arm, e.Model, e.Runtime = t.scope.arm, t.scope.model, t.scope.runtime
		name, repeat := repeats.split(t)
		e.Name, e.When = firstOf(name, t.name), t.scope.when
		e.Order = int64(repeat)<<32 + int64(r.Len())
		if repeat > 0 {
			r.numbered++
		}
		if t.outcome == junitPassed || t.outcome == junitFailed {
			e.Score = scalar.PassOrFail(t.outcome == junitPassed)
		}
		if err := r.Add(&e); err != nil {
			return err
		}
	}
	return nil
}
