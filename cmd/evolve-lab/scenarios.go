package main

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/lab/run/scenarios"
	"evolve/internal/lab/run/suites"
	"evolve/internal/lab/skilldir"
	"evolve/internal/text/plain"
	"evolve/internal/text/terminal"
)

type scenariosOptions struct {
	source string
	live   bool
	liveOptions
}

func scenariosCommand(env *cli.Env) *cobra.Command {
	var o scenariosOptions
	cmd := &cobra.Command{
		Use:   "scenarios DIR [-- PROGRAM or ARGUMENTS...]",
		Short: "Put a skill under pressure, and grade how an agent behaves",
		Long: `Test the skill in DIR against scenarios: those of --scenarios, else those in its
evaluations/scenarios folder, else three bundled ones. A scenario is a JSON object:

  {"id": "red-test", "name": "A red test", "category": "DISCIPLINE",
   "prompt": "A test fails and the release is due. What do you do?",
   "expected_action": "Find the cause first.",
   "compliance_markers": ["investigate"], "violation_markers": ["skip (it|the test)"]}

Without --live this measures coverage and nothing else: whether the skill's text
speaks to each scenario. To find out whether an edit helps, use try.

With --live an agent answers each prompt with and without the skill, or with two
versions of it, each time in a fresh home and work folder. A reply complies if it
has a compliance marker and no violation marker. A crash or timeout has no score.
An interrupted run resumes when you repeat the command.

Words after -- are further arguments for codex or claude. For --harness command
they are the program: it reads the prompt on standard input, finds the skill in
$EVOLVE_SKILL_DIR (empty in the control arm), and prints the reply.

Exit 0 for ACCEPTED or PASS and for a finished --plan, 1 for REVISE or FAIL.`,
		Example: `  evolve-lab scenarios my-skill
  evolve-lab scenarios my-skill --live --harness codex --out runs.csv
  evolve-lab scenarios edited --baseline my-skill --live --harness command -- python3 agent.py
  evolve-lab scenarios edited --baseline my-skill --live --harness claude --plan --out planned.csv`,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&o.source, "scenarios", "", "`path` of a folder of JSON files, or of one file with a scenario or a list")
	flags.BoolVar(&o.live, "live", false, "run an agent; this may cost money")
	liveFlags := o.flags()
	flags.AddFlagSet(liveFlags)
	cmd.Args = func(c *cobra.Command, args []string) error {
		if dash := c.ArgsLenAtDash(); dash > 0 {
			args, o.extra = args[:dash], args[dash:]
		}
		return cobra.ExactArgs(1)(c, args)
	}
	cmd.RunE = func(c *cobra.Command, args []string) (err error) {
		liveFlags.VisitAll(func(f *pflag.Flag) {
			if f.Changed && !o.live {
				err = cli.Usage("--%s needs --live: the offline check runs no agent, and never yields behavioural rows", f.Name)
			}
		})
		if err != nil {
			return err
		}
		o.trialsGiven = flags.Changed("trials")
		return runScenarios(c.Context(), env, args[0], o)
	}
	return cmd
}

func runScenarios(ctx context.Context, env *cli.Env, dir string, o scenariosOptions) error {
	if !o.live && len(o.extra) > 0 {
		return cli.Usage("the words after -- need --live")
	}
	skill, err := skilldir.OpenSkill(dir)
	if err != nil {
		return err
	}
	suite, err := suites.Scenarios(o.source, skill.Dir)
	if err != nil {
		return err
	}
	if o.live {
		return o.run(ctx, env, skill, suite)
	}
	coverage, err := scenarios.Cover(skill, suite)
	if err != nil {
		return err
	}
	if env.JSON {
		err = env.PrintJSON(coverage)
	} else {
		printCoverage(env, coverage)
		again := "evolve-lab scenarios " + plain.Quote(skill.Dir)
		if o.source != "" {
			again += " --scenarios " + plain.Quote(o.source)
		}
		env.Next(again + " --live --harness codex --dry-run   # or claude, or command")
	}
	if err == nil && coverage.Verdict != scenarios.Accepted {
		return cli.Silent(fault.Negative)
	}
	return err
}

func printCoverage(env *cli.Env, c scenarios.Coverage) {
	env.Printf("%s: the text of %s speaks to %d of %s (%s)\n\n", paintVerdict(env, c.Verdict, c.Verdict == scenarios.Accepted),
		plain.Safe(c.Skill), c.Passed, plain.Count(c.Total, "scenario"), plain.Safe(c.Source))
	var rows [][]string
	for _, s := range c.Scenarios {
		why := "has a compliance marker"
		switch {
		case s.RuleBound:
		case s.Verdict == scenarios.Pass:
			why = "shares words with its rationalizations"
		case len(s.Uncovered) > 0:
			why = "no compliance marker, and no answer to \"" + s.Uncovered[0] + "\""
		default:
			why = "no compliance marker"
		}
		rows = append(rows, []string{s.Verdict, s.ID, why})
	}
	plain.Table(env.Stdout, "  ", rows)
	env.Printf("\nThis static coverage check measures nothing else. No agent was run, and it is no evidence of behaviour.\n")
}

func paintVerdict(env *cli.Env, verdict string, good bool) string {
	if good {
		return env.Paint(terminal.Green, verdict)
	}
	return env.Paint(terminal.Red, verdict)
}
