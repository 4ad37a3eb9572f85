package gate

import (
	"context"
	"slices"

	"evolve/contracts/skill"
	"evolve/internal/lab/check"
	"evolve/internal/lab/run/try"
)

// check audits the skills as `evolve-lab check` does from the repository's root. It
// drops those in the folders that check's configuration excludes, such as fixtures.
func (g *Gate) check(ctx context.Context) error {
	present := map[string]*Skill{}
	for _, s := range g.Skills {
		if s.Kind != Deleted {
			present[skill.Resolve(g.dir(s.Change))] = s
		}
	}
	if len(present) == 0 {
		return nil
	}
	options := check.Options{MaxIterations: check.DefaultMaxIterations, Timeout: check.DefaultTimeout}
	scope, err := check.Discover(ctx, []string{try.FromHere(g.repo.Root)}, options)
	if err != nil {
		return err
	}
	targets := slices.DeleteFunc(scope.Targets, func(t *check.Target) bool {
		return t.Kind != check.Skill || present[skill.Resolve(t.Dir)] == nil
	})
	results, err := check.Run(ctx, targets, options, func() {})
	if err != nil {
		return err
	}
	for i, result := range results {
		present[skill.Resolve(targets[i].Dir)].Check = result
	}
	for _, folder := range scope.Excluded {
		g.leaveOut(folder)
	}
	return nil
}

func (g *Gate) leaveOut(folder string) {
	g.Skills = slices.DeleteFunc(g.Skills, func(s *Skill) bool {
		_, inside := skill.Within(folder, g.dir(s.Change))
		if inside {
			g.Warnings = append(g.Warnings, s.Path+" has changed too, but "+check.ConfigFile+" excludes it")
		}
		return inside
	})
}
