package report

import (
	"fmt"
	"slices"

	"evolve/internal/text/plain"
	"evolve/internal/text/terminal"
	"evolve/trials"
)

// An Edit is a test that the lab has run, with what only the lab knows of it.
type Edit struct {
	Skill, Subject string
	Test           trials.Assessment // of its own plan
	Decision       trials.Assessment // of the candidate, which may rest on another's
	Checks         []MovedCheck
	Opened         string   // in which runs the skill was opened, if that is known
	Cost           *float64 // in dollars
	Warnings       []string
}

// A MovedCheck is one that the arms passed at different rates, each spelled as "3 of 8".
type MovedCheck struct {
	Case, Check, Baseline, Candidate string
}

// Summary says the finding in a sentence or two.
func (e Edit) Summary() string { return findingSummary(e.Test).String() }

// Print writes the finding and the decision for a terminal.
func (e Edit) Print(env terminal.Printer) { env.Printf("%s", drawText(env.Paint, e.blocks())) }

// Document returns the finding and the decision as a report.
func (e Edit) Document() Document {
	return Document{title: say("evolve-lab try %v", name(e.Skill)), body: e.blocks()}
}

func (e Edit) blocks() []block {
	var warnings list
	for _, warning := range e.Warnings {
		warnings = append(warnings, item{unclear, line{{plain.Safe(warning), nameSpan}}})
	}
	blocks := findingBlocks(e.Test, say("%v", e.Subject))
	for i, b := range blocks {
		if known, ok := b.(facts); ok {
			blocks[i] = append(known, e.facts()...)
		}
	}
	blocks = append(blocks, warnings)
	if len(trials.CaseMeans(e.Test.Cases)) > 0 {
		blocks = append(blocks, caseChart(e.Test))
	}
	if len(e.Checks) > 0 {
		blocks = append(blocks, section{"Checks that moved", []block{e.checks()}})
	}
	verdict := verdictBanner(e.Decision)
	verdict.subject = noAuthority()
	outside := slices.DeleteFunc(slices.Clone(e.Decision.Vetoes), func(v trials.Veto) bool { return !v.FromOutside() })
	return append(blocks, verdict, slices.Concat(vetoes(e.Decision, outside), openTrials(e.Decision)))
}

func (e Edit) facts() (f facts) {
	if e.Opened != "" {
		f = append(f, fact{"opened", say("in %v", e.Opened)})
	}
	if e.Cost != nil {
		f = append(f, fact{"spent", say("%v on this test's finished runs", fmt.Sprintf("$%.2f", *e.Cost))})
	}
	return f
}

func (e Edit) checks() table {
	const most, longest = 8, 56
	shown, more := first(e.Checks, most)
	t := table{head: []string{"case", "check", "baseline", "candidate"}, more: more}
	for _, c := range shown {
		t.rows = append(t.rows, []line{name(clip(c.Case, textName)), name(clip(c.Check, longest)), say("%v", c.Baseline), say("%v", c.Candidate)})
	}
	return t
}
