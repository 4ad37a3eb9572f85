package main

import (
	"context"

	"github.com/spf13/cobra"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/evals"
	"evolve/internal/service"
	"evolve/internal/text/plain"
	"evolve/trials"
)

func (o *ingestOptions) fromResults(ctx context.Context, env *cli.Env, paths []string) (service.Feed, error) {
	producer, err := o.producer()
	if err != nil {
		return nil, err
	}
	choice, err := o.arm.choice(o.arm.arm, nil)
	if err != nil {
		return nil, err
	}
	set, err := o.arm.read(ctx, env, paths)
	if err != nil {
		return nil, err
	}
	choose := func(contract contracts.Contract) (evals.Arm, error) { return o.chooseArm(env, set, choice, contract) }
	return producer.Rows(ctx, choose, o.mark), nil
}

// chooseArm returns the runs of a contract's baseline. Beside runs with no skill,
// those are the runs with one.
func (o *ingestOptions) chooseArm(env *cli.Env, set *evals.Set, choice evals.Choice, contract contracts.Contract) (evals.Arm, error) {
	if choice.Arm == "" && contract.Baseline != "" && contract.Baseline != contracts.NoSkill {
		choice.Arm = set.WithSkill(choice)
	}
	arm, err := set.One(choice)
	if err != nil {
		return arm, err
	}
	o.arm.note(env, set)
	if choice.Arm != o.arm.arm {
		env.Notef("using the arm that had the skill, %s", arm.Name)
	}
	arm.Allow(o.name)
	return arm, checkObserved(env, arm)
}

// checkObserved accounts for cached and lost runs, which are no observations of the skill.
func checkObserved(env *cli.Env, rows evals.Rows) error {
	var cached, lost int
	for row := range rows.All() {
		if row.Cached {
			cached++
		} else if row.Lost() {
			lost++
		}
	}
	switch {
	case lost == rows.Len():
		return evals.CheckAlive(rows, trials.BaselineArm)
	case cached+lost == rows.Len():
		return fault.Refuse("rows-cached", "every row that has a score was served from a cache, so none is a new observation").
			WithHint("run the eval again with its cache off")
	case env.JSON:
		return nil
	}
	if cached > 0 {
		env.Notef("left out %s served from a cache", plain.Count(cached, "row"))
	}
	if lost > 0 {
		env.Notef("left out %s that never reached the task", plain.Count(lost, "run"))
	}
	return nil
}

// otherNameFlag adds --name. Give it to the arm's Allow.
func otherNameFlag(cmd *cobra.Command, name *string) {
	cmd.Flags().StringVar(name, "name", "", "`name` by which the results know the skill, if it is not the run's")
}
