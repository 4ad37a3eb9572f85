package check

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir"
)

// A plan is the repairs that held up, and where they lead.
type plan struct {
	repairs    []Repair
	iterations []Iteration
	files      map[string][]byte // the new content of each changed file
	diff       string
	result     *Result // of the skill with every repair made
}

// repair tries rounds of edits on scratch copies of p, whose result is found,
// until none helps or the rounds run out.
func (a *auditor) repair(p *skilldir.Package, found *Result) *plan {
	plan := &plan{files: map[string][]byte{}, result: found}
	scratch := p
	for round := 1; ; round++ {
		r := plan.result
		plan.iterations = append(plan.iterations, Iteration{round - 1, r.Score, len(r.Findings), r.passesAll()})
		if round > a.MaxIterations {
			break
		}
		kept, files, after := a.bestBatch(scratch, r)
		if after == nil {
			break
		}
		for _, f := range kept {
			f.Fixable = true
			plan.repairs = append(plan.repairs, Repair{f.RuleID.Rule().Repair, f.RuleID, f.File, f.Line, round})
		}
		maps.Copy(plan.files, files)
		scratch, plan.result = scratch.With(files), after
	}
	for _, name := range slices.Sorted(maps.Keys(plan.files)) {
		shown := path.Join(found.Path, name)
		if slices.ContainsFunc(found.Findings, func(f rules.Finding) bool { return f.RuleID == rules.Credential && f.File == name }) {
			plan.diff += "# " + shown + ": the diff is withheld, since the file holds a credential\n"
		} else {
			plan.diff += unifiedDiff(shown, p.File(name).Content(), plan.files[name])
		}
	}
	return plan
}

// bestBatch tries every edit at once. If that fails verification it adds one
// kind of repair at a time, so that a bad edit does not hold back the rest.
func (a *auditor) bestBatch(p *skilldir.Package, before *Result) (kept []*rules.Finding, files map[string][]byte, after *Result) {
	try := func(batch []*rules.Finding) bool {
		made, edited := edit(p, batch)
		if len(made) == 0 {
			return false
		}
		r := a.evaluate(p.With(edited))
		if !improves(cmp.Or(after, before), r) {
			return false
		}
		kept, files, after = made, edited, r
		return true
	}
	var all []*rules.Finding
	byAction := map[rules.Action][]*rules.Finding{}
	for i := range before.Findings {
		if f := &before.Findings[i]; f.Edit != nil {
			action := f.RuleID.Rule().Repair
			all, byAction[action] = append(all, f), append(byAction[action], f)
		}
	}
	if !try(all) && len(byAction) > 1 {
		for _, action := range slices.Sorted(maps.Keys(byAction)) {
			try(slices.Concat(kept, byAction[action]))
		}
	}
	return kept, files, after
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

// totalCost is the score's loss without its floor, so that a skill at 0 can improve.
func totalCost(findings []rules.Finding) (total int) {
	for _, f := range findings {
		total += cost(f)
	}
	return total
}

// edit makes the edits that do not overlap, and returns them and the new
// files. Every byte outside an edit stays, line endings included.
func edit(p *skilldir.Package, batch []*rules.Finding) (made []*rules.Finding, files map[string][]byte) {
	byFile := map[string][]*rules.Finding{}
	for _, f := range batch {
		byFile[f.File] = append(byFile[f.File], f)
	}
	files = map[string][]byte{}
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		findings, file := byFile[name], p.File(name)
		if file == nil || file.Link != skilldir.NotLink || file.Content().Partial {
			continue
		}
		c := file.Content()
		var out bytes.Buffer
		if !slices.ContainsFunc(findings, func(f *rules.Finding) bool { return f.RuleID.Rule().Repair == rules.StripBOM }) {
			if c.Mark == skilldir.UTF16 {
				continue // writing it would change its encoding unasked
			}
			out.WriteString(string(c.Mark))
		}
		slices.SortStableFunc(findings, func(a, b *rules.Finding) int {
			return cmp.Or(cmp.Compare(a.Edit.Start, b.Edit.Start), cmp.Compare(a.Edit.End, b.Edit.End))
		})
		done := 0
		for _, f := range findings {
			if f.Edit.Start >= done {
				out.WriteString(c.Text[done:f.Edit.Start] + f.Edit.New)
				done, made = f.Edit.End, append(made, f)
			}
		}
		out.WriteString(c.Text[done:])
		files[name] = out.Bytes()
	}
	return made, files
}

// unifiedDiff is in the form that `git apply` and `patch -p1` take. A UTF-16
// file is shown as its text, since its bytes would tell a reader nothing.
func unifiedDiff(name string, old *skilldir.Content, now []byte) string {
	name = strings.TrimPrefix(name, "/")
	before, note := old.Raw, ""
	if old.Mark == skilldir.UTF16 {
		before, note = old.Text, "# "+name+": converted from UTF-16 to UTF-8\n"
	}
	_, hunks, _ := bytes.Cut(diff.Diff("a/"+name, []byte(before), "b/"+name, now), []byte("\n"))
	return strings.ToValidUTF8(note+string(hunks), "\uFFFD")
}
