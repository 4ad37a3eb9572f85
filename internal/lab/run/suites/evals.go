package suites

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"evolve/contracts"
	"evolve/internal/evals/words"
)

// The keys under which public suites keep each thing. skill-creator's come first.
var (
	caseKeys     = []string{"evals", "cases", "test_cases", "tests", "queries"}
	promptKeys   = []string{"prompt", "query", "input"}
	expectedKeys = []string{"expected_output", "expected"}
	checkKeys    = []string{"expectations", "assertions", "expected_behavior", "checks", "scorers"}
	inputKeys    = []string{"files", "input_files"}
)

const evalsHint = `a suite is {"evals": [{"id": 1, "prompt": "...", "expectations": ["..."]}]}, or [{"query": "...", "should_trigger": true}]`

// addEvals takes in an evals.json or a trigger set, which is a list of evals
// that say only whether the skill should be opened.
func (r *reader) addEvals(document place) error {
	list := document
	if wrapped := document.get(caseKeys...); wrapped.IsList() {
		list = wrapped
	} else if document.IsMap() && document.text(promptKeys...) == "" {
		return document.refuse(`has no list of "evals"`).WithHint(evalsHint)
	}
	if len(list.items()) == 0 {
		return document.refuse("holds no case").WithHint(evalsHint)
	}
	for _, eval := range list.items() {
		c, err := r.readEval(eval)
		if err != nil {
			return err
		}
		err = r.admit(c)
		if errors.Is(err, errTooManyCases) {
			return eval.refuse("%w", err)
		} else if err != nil {
			return eval.refuse("its id, or its prompt if it has none, %w", err)
		}
	}
	return nil
}

func (r *reader) readEval(eval place) (c *Case, err error) {
	c = &Case{Prompt: eval.text(promptKeys...), Expected: Spell(eval.get(expectedKeys...).Value), file: eval.file}
	if c.Prompt == "" {
		return nil, eval.refuse(`has no "prompt" in text`).WithHint(evalsHint)
	}
	c.name(strings.TrimSpace(eval.text("id", "eval_id")), strings.TrimSpace(eval.text("name", "eval_name")))
	if c.Checks, err = r.readChecks(eval); err != nil {
		return nil, err
	}
	if len(c.Checks) == 0 && strings.Trim(c.Expected, "[]{} \t\r\n") == "" {
		return nil, eval.refuse("has nothing to check").WithHint(`give it "expectations", an "expected_output" or "should_trigger"`)
	}
	if len(c.Checks) == 0 {
		c.Checks = []Check{{Kind: Words, Text: c.Expected}}
	}
	for _, entry := range eval.get(inputKeys...).items() {
		inputs, err := r.readInputs(entry)
		if err != nil {
			return nil, err
		}
		c.Inputs = append(c.Inputs, inputs...)
	}
	r.noteUnread(eval)
	c.Digest = c.digest()
	return c, nil
}

// name gives the case an ID that outlasts a change of order, and a label that
// says more than a number.
func (c *Case) name(id, name string) {
	c.Name = name
	c.ID = cmp.Or(id, name, "query-"+string(contracts.Sum([]byte(c.Prompt))[:8]))
	_, err := strconv.Atoi(id)
	numbered := err == nil
	if numbered {
		c.Label = id + " " + cmp.Or(name, openingOf(c.Prompt))
	} else {
		c.Label = cmp.Or(id, name, openingOf(c.Prompt))
	}
}

func openingOf(prompt string) string {
	opening := []rune(strings.Join(strings.Fields(prompt), " "))
	if len(opening) > 32 {
		opening = append(opening[:31], '…')
	}
	return string(opening)
}

func (r *reader) readChecks(eval place) (checks []Check, err error) {
	if trigger := eval.get("should_trigger"); trigger.IsSet() {
		should, err := strconv.ParseBool(trigger.Text())
		switch {
		case err != nil:
			return nil, trigger.refuse("must be true or false")
		case should:
			checks = append(checks, Check{Kind: Opened, Text: words.Opens})
		default:
			checks = append(checks, Check{Kind: Opened, Text: words.LeavesUnopened, Negated: true})
		}
	}
	seen := map[contracts.Digest]bool{} // some suites list the same checks under two keys
	for _, key := range checkKeys {
		for _, entry := range eval.get(key).items() {
			check, err := r.readCheck(entry)
			if err != nil {
				return nil, err
			}
			if digest := check.Digest(); check.Text != "" && !seen[digest] {
				checks, seen[digest] = append(checks, check), true
			}
		}
	}
	return checks, nil
}

// noteUnread notes the lists in an eval that we made nothing of. They may be
// checks for the author's own runner, and the author should know that they do not count.
func (r *reader) noteUnread(eval place) {
	const most = 8
	known := slices.Concat(checkKeys, inputKeys, expectedKeys, []string{"tags", "skills"})
	for _, pair := range eval.Pairs() {
		unknown := len(pair.Value.Items()) > 0 && !slices.Contains(known, strings.ToLower(pair.Key))
		if unknown && len(r.suite.Unread) < most && !slices.Contains(r.suite.Unread, pair.Key) {
			r.suite.Unread = append(r.suite.Unread, pair.Key)
		}
	}
}
