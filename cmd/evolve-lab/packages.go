package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/lab/packages"
)

type packagesFlags struct {
	paths, types   []string
	findings       string
	review, strict bool
}

func packagesCommand(env *cli.Env) *cobra.Command {
	var f packagesFlags
	cmd := &cobra.Command{
		Use:   "packages [PATH...]",
		Short: "Report on skills, agents, hooks, rules, commands, utilities and presets",
		Long: `Report the static conformance of packages kept as skills/NAME/SKILL.md,
agents/NAME/AGENT.md and so on. A path is a package, its definition file, a type's
folder or a whole catalog (default: this folder).

--json prints report-v2, which has no score and leaves effectiveness NOT_MEASURED. The
frontmatter, reference and eval-case validators are shown beside it and never change it.
Nothing that a package contains is run.

A findings file is JSON or YAML:

  reviewer: who or what reviewed
  findings:       # severity is CRITICAL, HIGH, MEDIUM or LOW
    - {package, severity, evidence, remedy}      # also criterion, message, impact
  coverage:       # state is inspected, exercised or unmeasured
    - {package, branch, state}                   # also source, expected
  observations:
    - {package, case, environment, artifact, result}

Exit status 1 if a record fails or a target is unusable; with --strict, also if a
validator fails, a folder lacks its definition or an authored finding is CRITICAL.`,
		Example: `  evolve-lab packages
  evolve-lab packages --path skills/pdf-tools --json
  evolve-lab packages --type hook --review --findings review.yaml > audit.md`,
		RunE: func(_ *cobra.Command, args []string) error {
			f.paths = append(f.paths, args...)
			return f.run(env)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.paths, "path", nil, "`path` of a package, definition file or catalog; may be repeated")
	flags.StringSliceVar(&f.types, "type", nil, "keep only these `types`: "+packageTypes())
	flags.BoolVar(&f.review, "review", false, "write the per-package report and the coverage table, as Markdown or with --json")
	flags.StringVar(&f.findings, "findings", "", "`file` of a reviewer's findings, to merge into the review")
	flags.BoolVar(&f.strict, "strict", false, "also exit 1 on validators, gaps in the scope and CRITICAL authored findings")
	return cmd
}

func packageTypes() string {
	var names []string
	for _, t := range packages.Types {
		names = append(names, t.Name)
	}
	return strings.Join(names, ", ")
}

func (f *packagesFlags) run(env *cli.Env) error {
	var only []*packages.Type
	for _, name := range f.types {
		only = append(only, packages.ParseType(name))
		if slices.Contains(only, nil) {
			return cli.Usage("--type must be one of %s", packageTypes())
		}
	}
	a := packages.Run(f.paths, only)
	if f.findings != "" {
		if err := a.Merge(f.findings); err != nil {
			return err
		}
	}
	if err := f.print(env, a); err != nil {
		return err
	}
	if a.Fails(f.strict) {
		return cli.Silent(fault.Negative)
	}
	return nil
}

func (f *packagesFlags) print(env *cli.Env, a *packages.Audit) error {
	switch {
	case env.JSON && f.review:
		return env.PrintJSON(a)
	case env.JSON:
		// report-v2 has no place for what was not examined, and must not invent one.
		for _, e := range a.Entries {
			if e.Invalid {
				env.PrintError("evolve-lab", fault.New(fault.Negative, "not-run", "NOT_RUN: %s", e.NotRun).At(e.Path, 0))
			} else if e.Record == nil {
				env.Notef("%s: NOT_RUN: %s", e.Path, e.NotRun)
			}
		}
		for _, name := range a.LeftOut {
			env.Notef("%s: left out: a flat file is no package", name)
		}
		return a.WriteRecords(env.Stdout)
	case f.review || f.findings != "":
		a.WriteReview(env.Stdout)
	default:
		a.WriteText(env.Stdout)
		if len(a.Entries)+len(a.Excluded)+len(a.LeftOut) == 0 {
			env.Next("evolve-lab packages --path FOLDER    # one that holds skills/, agents/, hooks/ or another type's folder")
		}
	}
	return nil
}
