package check

import (
	"evolve/internal/lab/check/loader"
	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir"
)

// keepsListings reports whether each harness that lists the skill would list it
// as before. Only a description that the harness loses or cuts may change.
//
// Mending the frontmatter can be enough to rename a skill: while Claude Code
// cannot read it, it lists the folder's name.
func (a *auditor) keepsListings(before, after *skilldir.Package) bool {
	old, repaired := before.Definition(skilldir.SkillFile), after.Definition(skilldir.SkillFile)
	if old == nil {
		return true
	}
	for _, list := range []func(*skilldir.Content, string) loader.Listing{loader.Claude, loader.Codex} {
		was, is := list(old.Content(), before.Name), list(repaired.Content(), before.Name)
		switch {
		case was.Name == "":
		case was.Name != is.Name && !a.Rename,
			was.Restricted != is.Restricted,
			was.Description != is.Description && was.Status == loader.OK:
			return false
		}
	}
	return true
}

// improves is the test that repairs must pass: the audit was complete, no gate
// or harness is worse off, no error is new, and something was gained.
func improves(before, after *Result) bool {
	for _, g := range after.Gates {
		if !g.Passed && (g.Gate == rules.IntegrityGate || g.Gate != rules.QualityGate && before.Passes(g.Gate)) {
			return false
		}
	}
	errors := map[[2]string]int{}
	for sign, r := range map[int]*Result{+1: before, -1: after} {
		for _, f := range r.Findings {
			if f.Severity == rules.Error {
				errors[[2]string{string(f.RuleID), f.File}] += sign
			}
		}
	}
	for _, fewer := range errors {
		if fewer < 0 {
			return false
		}
	}
	worst := before.Loads
	worst.Worsen(after.Loads)
	was, is := totalCost(before.Findings), totalCost(after.Findings)
	return worst == before.Loads && (is < was || is == was && len(after.Findings) < len(before.Findings))
}
