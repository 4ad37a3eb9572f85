// Package suites reads what a skill is tested on: skill-creator's evals.json,
// trigger sets and scenarios. All three come out as cases, each a prompt with
// the files that it needs and the checks that grade a run of it.
package suites

import (
	"slices"
	"strings"

	"evolve/contracts"
	"evolve/internal/evals"
)

// A Suite is the cases of one source, in order.
type Suite struct {
	Source string // a path, or Bundled
	Cases  []*Case
	Files  []string // those that define the cases, and so hold the answers
	Unread []string // keys that look like checks, in a form that we do not know

	byID map[string]*Case
}

// Case returns the case with this ID, or nil.
func (s *Suite) Case(id string) *Case { return s.byID[keyOf(id)] }

// keyOf is the same for ids that differ only in letter case, or that would be stored as one.
func keyOf(id string) string { return evals.CaseID(strings.ToLower(id)) }

// Count returns how many checks of a kind the suite has.
func (s *Suite) Count(kind Kind) (n int) {
	for _, c := range s.Cases {
		for _, check := range c.Checks {
			if check.Kind == kind {
				n++
			}
		}
	}
	return n
}

// Only reports whether every check of the suite is of one kind.
func (s *Suite) Only(kind Kind) bool {
	other := func(check Check) bool { return check.Kind != kind }
	return !slices.ContainsFunc(s.Cases, func(c *Case) bool { return slices.ContainsFunc(c.Checks, other) })
}

// A Case is one task.
type Case struct {
	ID       string // as the suite has it
	Name     string // if it has one besides
	Label    string // what to call it before people
	Prompt   string
	Expected string // what a good result looks like, for the judge
	Inputs   []Input
	Checks   []Check   // at least one
	Scenario *Scenario // if the case is one

	// Digest identifies what is asked and how it is graded. Renaming a case
	// does not change it, and loosening a check does.
	Digest contracts.Digest

	file string // that defines it
}

// StoredID is the name under which the ledger knows the case.
func (c *Case) StoredID() string { return evals.CaseID(c.ID) }

// Blanked returns the case to show, with its words passed through blank. Its inputs are as they were.
func (c *Case) Blanked(blank func(string) string) *Case {
	shown := *c
	shown.Prompt, shown.Expected = blank(c.Prompt), blank(c.Expected)
	// The label may hold the prompt's opening, cut in the middle of a credential.
	shown.Label = blank(strings.Replace(c.Label, openingOf(c.Prompt), openingOf(shown.Prompt), 1))
	shown.Checks = slices.Clone(c.Checks)
	for i, check := range c.Checks {
		shown.Checks[i].Text = blank(check.Text)
	}
	return &shown
}

func (c *Case) digest() contracts.Digest {
	var inputs, checks []contracts.Digest
	for _, input := range c.Inputs {
		inputs = append(inputs, contracts.DigestOf([]string{input.Name, string(input.Digest)}))
	}
	for _, check := range c.Checks {
		checks = append(checks, check.Digest())
	}
	slices.Sort(inputs)
	slices.Sort(checks)
	return contracts.DigestOf([]any{c.Prompt, c.Expected, inputs, checks})
}

// A Kind says how a check is decided.
type Kind string

// The kinds of check. All but the first are exact, and cost nothing.
const (
	Words   Kind = "words"   // a judge says whether Text is true of the run
	Matches Kind = "pattern" // the reply, or the file at Path, matches Pattern
	Exists  Kind = "file"    // the work folder holds a file that matches Path
	Command Kind = "command" // Command, run in the work folder, exits with Status
	Opened  Kind = "opened"  // the agent opened the skill
	Markers Kind = "markers" // the reply complies with the case's Scenario
)

// A Check is one thing that should be true of a run.
type Check struct {
	Kind    Kind
	Text    string // the check in words
	Negated bool   // the opposite should be true
	Pattern Pattern
	Path    string
	Command string
	Status  int
}

// Digest identifies the check by what it demands.
func (c Check) Digest() contracts.Digest {
	return contracts.DigestOf([]any{c.Kind, c.Text, c.Negated, c.Pattern.source, c.Path, c.Command, c.Status})
}
