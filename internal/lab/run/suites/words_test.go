package suites

import (
	"testing"

	"evolve/internal/evals"
	"evolve/internal/evals/words"
)

// A ledger holds a check as a digest of its words, and `evolve compile` must find them again in the suite.
func TestEveryCheckIsFoundAgainInItsSuite(t *testing.T) {
	suite, err := loadText(t, `{"evals": [
		{"id": 1, "prompt": "p", "should_trigger": true, "expectations": [
			"a sentence",
			{"text": "a name", "type": "contains", "value": "x"},
			{"type": "contains", "path": "./out.sql", "value": "-- down"},
			{"Type": "Not-IContains", "Value": 7},
			{"type": "pattern", "pattern": "^a+$", "file": "b"},
			{"type": "not_file_exists", "value": "*.tmp"},
			{"type": "command", "command": "make check", "exit_code": 2},
			{"type": "command", "value": "true"},
			{"type": "rubric", "levels": ["low", {"high": 1.50}], "strict": true, "note": null}]},
		{"id": 2, "prompt": "q", "should_trigger": false},
		{"id": 3, "prompt": "r", "expected_output": {"has": ["x", 2]}},
		{"id": 4, "prompt": "s", "expected_output": ["y", "z"]}]}`)
	if err != nil {
		t.Fatal(err)
	}
	book := words.Book{}
	if err := book.AddSuite(suite.Source); err != nil {
		t.Fatal(err)
	}
	checks := 0
	for _, c := range suite.Cases {
		for _, check := range c.Checks {
			checks++
			if found := book.Check(evals.Check{Name: check.Text}.ID()); found != check.Text {
				t.Errorf("%q is found as %q", check.Text, found)
			}
		}
	}
	if checks != 13 {
		t.Errorf("the suite has %d checks", checks)
	}
}
