package report

import (
	"fmt"
	"slices"

	"evolve/internal/evals/history"
)

// checkSections says what to fix, what has been fixed, and which checks show nothing.
func checkSections(h history.History) (sections []block) {
	var failing, flaky, fixed, idle []history.Check
	passing, retired := 0, 0
	for _, c := range h.Checks {
		switch {
		case c.Retired:
			retired++
		case c.Status == history.AlwaysFails || c.FailingSince != "":
			failing = append(failing, c)
		case c.PassingSince != "":
			fixed = append(fixed, c)
		case c.Status == history.Flaky:
			flaky = append(flaky, c)
		case c.Idle:
			idle = append(idle, c)
		default:
			passing++
		}
	}
	noun, about := "check", say("A check is one thing that a test case demands of the agent's answer.")
	if !slices.ContainsFunc(h.Checks, func(c history.Check) bool { return c.Words != "" }) {
		noun = "case"
		about = say("No single checks were read from these results, so whole cases are counted. Unless the tool or %v says otherwise, only full marks pass.",
			command("--pass-at"))
	}
	about = say("%v From %v on, %v of %v passed every run.", about, name(h.ChecksFrom), number(passing+len(idle)), count(len(h.Checks)-retired, noun))
	if retired > 0 {
		about = say("%v Left out: %v that the latest version does not have.", about, count(retired, noun))
	}
	if len(failing)+len(flaky) == 0 {
		about = say("%v Nothing is failing: to show a further gain, the suite needs harder cases.", about)
	}
	add := func(title string, checks []history.Check, advice string) {
		if len(checks) == 0 {
			return
		}
		blocks := []block{aside(say("%v", advice)), checkTable(checks)}
		if len(sections) == 0 {
			blocks = slices.Insert(blocks, 0, block(aside(about)))
		}
		sections = append(sections, section{title + ": " + count(len(checks), noun), blocks})
	}
	worth := " Worth is about how many points the score would gain if it always passed."
	add("To fix, always failing", failing,
		"These fail every run, or every run since the version shown. Mend the skill, or the test if it asks for the wrong thing."+worth)
	add("To fix, flaky", flaky, "These pass on some runs and fail on others. The skill's instruction, or the test, may be unclear."+worth)
	add("Fixed", fixed, "These failed every run, and have passed every run since the version shown.")
	add("Passing without the skill too", idle, "These cannot show that the skill helps. They can still show that it does harm.")
	if len(sections) == 0 {
		return []block{section{"Nothing to fix", []block{aside(about)}}}
	}
	return sections
}

func checkTable(checks []history.Check) table {
	type check = history.Check
	failed := func(f history.Failures) line {
		if f.Runs == 0 {
			return nil
		}
		return say("%v of %v", number(f.Failed), number(f.Runs))
	}
	return tableOf(checks, []column[check]{
		{"case", func(c check) line { return name(c.Case) }},
		{"worth", func(c check) line {
			if c.Worth == 0 {
				return nil
			}
			return say("%v", fmt.Sprintf("%.2f", 100*c.Worth))
		}},
		{"runs failed", func(c check) line { return failed(c.Failures) }},
		{"with no skill", func(c check) line { return failed(c.Without) }},
		{"since", func(c check) line { return nameIfAny(c.FailingSince + c.PassingSince) }},
		{"check", func(c check) line { return nameIfAny(c.Words) }},
	}...)
}
