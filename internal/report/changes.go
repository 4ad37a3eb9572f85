package report

import (
	"cmp"
	"fmt"
	"slices"

	"evolve/internal/text/plain"
	"evolve/trials"
)

// Changes is what came of every skill that a branch has changed.
type Changes struct {
	Status   GateStatus
	Base     string
	Skills   []ChangedSkill
	Runs     int
	Cost     float64 // in dollars; 0 if it is not known
	Warnings []string
}

// A GateStatus is the outcome of one changed skill, or the gravest of several.
type GateStatus int

// The statuses, from the mildest.
const (
	GateUnchanged GateStatus = iota
	GatePassed
	GateFailed
	GateIncomplete // a test could not be made, or finished
)

func (s GateStatus) String() string {
	return [...]string{"UNCHANGED", "PASSED", "FAILED", "INCOMPLETE"}[s]
}

// MarshalText gives JSON the same word.
func (s GateStatus) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

func (s GateStatus) tone() tone { return [...]tone{neutral, good, bad, bad}[s] }

// A ChangedSkill is one skill of Changes.
type ChangedSkill struct {
	Status       GateStatus
	Path, Change string
	Was          string   // its path before a rename
	Suite        []string // the files of its suite that have changed
	Check        string   // check's verdict
	Errors       []string // that check found
	Skipped      string   // why it has no test
	Trouble      []string // why its test is incomplete, and what to do
	Edit         *Edit    // if it was tested
}

// Document returns a row for each skill, gravest first, and the grounds of each finding that fails.
func (c Changes) Document() Document {
	skills := slices.Clone(c.Skills)
	slices.SortStableFunc(skills, func(a, b ChangedSkill) int { return cmp.Compare(b.Status, a.Status) })
	rows := table{head: []string{"skill", "change", "static check", "finding", "gain", "runs", "decision"}}
	var notes list
	var details []block
	for _, warning := range c.Warnings {
		notes = append(notes, item{unclear, verbatim(warning)})
	}
	for _, s := range skills {
		rows.add(s.row()...)
		notes, details = append(notes, s.notes()...), append(details, s.details()...)
	}
	if slices.ContainsFunc(skills, ChangedSkill.awaitsOthers) {
		notes = append(notes, item{neutral, say("NEEDS_EVIDENCE does not fail the gate. "+
			"Acceptance takes the runs of both the author and CI in one ledger, which %v gives them.", command("--ledger-branch"))})
	}
	body := []block{banner{tone: c.Status.tone(), verdict: c.Status.String(), subject: say("skills against %v", name(c.Base)), summary: c.summary()}}
	if len(skills) > 0 {
		body = append(body, rows)
	}
	return Document{
		title: say("evolve-lab try --changed"), body: slices.Concat(body, []block{notes}, details),
		footer: []block{aside(say("This is evidence, not permission to ship: %v", noAuthority()))},
	}
}

func (c Changes) summary() line {
	if len(c.Skills) == 0 {
		return say("No skill has changed.")
	}
	tested, unsettled := 0, 0
	for _, s := range c.Skills {
		if s.Edit != nil {
			tested++
		}
		if s.Edit != nil && !s.Edit.Test.Finding.Final() {
			unsettled++
		}
	}
	summary := say("%v changed; %v tested, in %v", count(len(c.Skills), "skill"), number(tested), count(c.Runs, "run"))
	if c.Cost > 0 {
		summary = say("%v, for %v", summary, fmt.Sprintf("$%.2f", c.Cost))
	}
	if unsettled > 0 {
		return say("%v. For %v, the runs show neither harm nor that the goal is met.", summary, number(unsettled))
	}
	return say("%v.", summary)
}

func (s ChangedSkill) row() []line {
	row := []line{say("%v %v", s.Status.tone().mark(), name(s.Path)), say("%v", s.Change), say("%v", s.Check)}
	if s.Edit == nil {
		return append(row, say("not tested"), nil, nil, nil)
	}
	test := s.Edit.Test
	var gain line
	if means := trials.CaseMeans(test.Cases); len(means) > 0 {
		gain = say("%v points", points(trials.MeanPair(means).Gain().Float()))
	}
	return append(row, say("%v", test.Finding), gain, say("%v", number(test.Runs)), say("%v", s.Edit.Decision.Verdict))
}

// awaitsOthers reports whether the skill passed, and lacks only someone else's runs to be accepted.
func (s ChangedSkill) awaitsOthers() bool {
	if s.Status != GatePassed || s.Edit == nil {
		return false
	}
	return s.Edit.Decision.Because(trials.ReviewNeeded) || s.Edit.Decision.Because(trials.PatternNeeded)
}

func (s ChangedSkill) notes() (notes list) {
	add := func(t tone, text line) { notes = append(notes, item{t, say("%v: %v", name(s.Path), text)}) }
	for _, text := range slices.Concat(s.Trouble, s.Errors) {
		add(bad, verbatim(text))
	}
	if len(s.Suite) > 0 {
		add(unclear, say("its suite has changed, so review %v: a test runs both versions on the new suite", names(s.Suite)))
	}
	if s.Was != "" {
		add(neutral, say("it was %v", name(s.Was)))
	}
	if s.Skipped != "" {
		add(neutral, verbatim(s.Skipped))
	}
	if s.Edit == nil {
		return notes
	}
	if s.Status == GatePassed && !s.Edit.Test.Finding.Good() {
		add(unclear, findingSummary(s.Edit.Test))
	}
	for _, warning := range s.Edit.Warnings {
		add(unclear, verbatim(warning))
	}
	return notes
}

func (s ChangedSkill) details() []block {
	if s.Edit == nil || s.Status == GatePassed || s.Edit.Test.Finding.Good() {
		return nil
	}
	return append(standing{Assessment: s.Edit.Test, subject: name(s.Path)}.top(), tabled("Checks that moved", s.Edit.checks()))
}

// verbatim is a whole message that may quote other people's text.
func verbatim(text string) line { return line{{text: plain.Safe(text), kind: nameSpan}} }
