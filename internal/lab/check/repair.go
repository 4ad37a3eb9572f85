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

// A repairSet is the repairs that held up, and where they lead.
type repairSet struct {
	repairs    []Repair
	iterations []Iteration
	files      map[string][]byte // the new content of each changed file
	diff       string
	result     *Result // of the skill with every repair made
}

// repair tries rounds of edits on scratch copies of p, whose result is found,
// until none helps or the rounds run out.
func (a *auditor) repair(p *skilldir.Package, found *Result) *repairSet {
	plan := &repairSet{files: map[string][]byte{}, result: found}
	scratch := p
	for round := 1; ; round++ {
		r := plan.result
		plan.iterations = append(plan.iterations, Iteration{Number: round - 1, Score: r.Score, Findings: len(r.Findings), Passed: r.passesAll()})
		if round > a.MaxIterations {
			break
		}
		kept, files, after := a.bestBatch(scratch, r)
		if after == nil {
			break
		}
		for _, f := range kept {
			f.Fixable = true
			plan.repairs = append(plan.repairs, Repair{Action: f.RuleID.Rule().Repair, RuleID: f.RuleID, File: f.File, Line: f.Line, Iteration: round})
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
		scratch := p.With(edited)
		if !a.keepsListings(p, scratch) {
			return false
		}
		r := a.evaluate(scratch)
		if !improves(cmp.Or(after, before), r) {
			return false
		}
		kept, files, after = made, edited, r
		return true
	}
	var all []*rules.Finding
	byAction := map[rules.Action][]*rules.Finding{}
	for i := range before.Findings {
		f := &before.Findings[i]
		action := f.RuleID.Rule().Repair
		if f.Edit != nil && (action != rules.AlignName || a.Rename) {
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
