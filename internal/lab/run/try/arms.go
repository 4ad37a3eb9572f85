package try

import (
	"cmp"
	"context"

	"evolve/contracts/fault"
	"evolve/internal/lab/run"
)

// takeVersions makes the arms, and returns what differs between their skills.
func (t *Test) takeVersions(ctx context.Context, from *source) (changed []part, err error) {
	if t.Candidate, err = from.current(); err != nil {
		return nil, err
	}
	t.Candidate.Commit = from.commitOf(ctx, t.Candidate)
	differs := func(baseline Version) (bool, error) {
		if err := t.setArms(baseline); err != nil {
			return false, err
		}
		changed, err = changes(baseline, t.Candidate)
		return len(changed) > 0, err
	}
	switch {
	case t.Base != nil && from.repo != nil:
		then := *from
		then.name = t.Base.Path
		t.Baseline, err = then.at(ctx, t.Base.Commit, t.Base.Name)
	case t.Against != "":
		t.Baseline, err = from.named(ctx, t.Against)
	case t.BaselineModel != "":
		t.Baseline = t.Candidate
	default:
		t.Baseline, err = from.usual(ctx, differs)
	}
	if err != nil {
		return nil, err
	}
	if edited, err := differs(t.Baseline); err != nil {
		return nil, err
	} else if !edited && t.BaselineModel == "" {
		return nil, fault.Refuse("unchanged-candidate", "%s is the same as in %s, its suite aside, so there is nothing to test", t.Title, t.Baseline.Name).
			WithHint("%s", from.earlierHint(ctx))
	}
	if from.repo != nil {
		history, err := from.repo.Dir(ctx)
		if err != nil {
			return nil, err
		}
		t.Runner.Hidden = append(t.Runner.Hidden, history)
	}
	if t.Baseline.Snapshot != nil {
		t.Changes = spellParts(changed)
	}
	return changed, nil
}

func (t *Test) setArms(baseline Version) error {
	t.Runner.Arms = []run.Arm{
		{Name: run.Baseline, Skill: baseline.Snapshot, Model: cmp.Or(t.BaselineModel, t.Model)},
		{Name: run.Candidate, Skill: t.Candidate.Snapshot, Model: t.Model},
	}
	return t.Runner.HideSuite(t.Skill, cmp.Or(baseline.folder, t.Skill))
}
