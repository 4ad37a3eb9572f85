package report

import (
	"fmt"
	"slices"

	"evolve/internal/text/terminal"
	"evolve/trials"
)

// An Edit is a test that the lab has run, with what only the lab knows of it.
type Edit struct {
	Skill, Subject string
	Test           trials.Assessment // of its own plan
	Decision       trials.Assessment // of the candidate, which may rest on another's
	LateVetoes     []trials.Veto     // recorded since the decision became final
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
func (e Edit) Summary() string { return e.test().banner().summary.String() }

// Headline returns the word that the report leads with, and the CSS class that colours it.
func (e Edit) Headline() (verdict, class string) {
	b := e.test().banner()
	return b.verdict, string(b.tone)
}

// Print writes the finding and the decision for a terminal, which keeps the last lines in view.
func (e Edit) Print(env terminal.Printer) {
	test := e.test()
	blocks := slices.Concat(test.top(), test.basis(e.facts()...), e.details(), []block{e.consequence()})
	env.Printf("%s", drawText(env.Paint, blocks))
}

// Document returns the finding and the decision as a report.
func (e Edit) Document() Document {
	test, skill := e.test(), name(e.Skill)
	return Document{
		title: say("%v: %v", skill, e.Subject),
		intro: say("This is a test of %v, a set of instructions for an AI agent: %v, called the candidate and the baseline below. "+howItWasTested,
			skill, e.Subject),
		body: slices.Concat(test.top(), []block{e.consequence(), heading("The evidence")}, test.basis(e.facts()...), e.details()),
		footer: []block{
			aside(say("This is evidence, not permission to ship: %v", noAuthority())),
		},
	}
}

func (e Edit) test() standing {
	return standing{
		Assessment: e.Test,
		subject:    say("%v", e.Subject),
		since:      lateVetoes(e.LateVetoes),
		warnings:   readingWarnings(e.Warnings),
	}
}

func (e Edit) consequence() consequence {
	return standing{Assessment: e.Decision, subject: noAuthority(), since: lateVetoes(e.LateVetoes)}.consequence()
}

func (e Edit) details() (blocks []block) {
	if c := caseChart(e.Test); len(c.series) > 0 {
		blocks = append(blocks, c)
	}
	if len(e.Checks) > 0 {
		blocks = append(blocks, section{"Checks that moved", []block{e.checks()}})
	}
	return blocks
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
	var cases, checks []string
	for _, c := range shown {
		cases, checks = append(cases, c.Case), append(checks, c.Check)
	}
	shortCases, shortChecks := shortNames(cases, textName), shortNames(checks, longest)
	t := table{head: []string{"case", "check", "baseline", "candidate"}, more: more}
	for i, c := range shown {
		t.add(shortCases[i], shortChecks[i], say("%v", c.Baseline), say("%v", c.Candidate))
	}
	return t
}
