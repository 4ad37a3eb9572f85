// Package packages audits the packages of a repository laid out by type:
// skills/NAME/SKILL.md, agents/NAME/AGENT.md and so on.
//
// It keeps three kinds of evidence apart, and lets none stand in for another:
// the machine's record (report-v2), a reviewer's findings, and observed
// behaviour. It gives no score, and runs nothing that a package contains.
package packages

import (
	"path/filepath"
	"slices"
	"strings"
)

// A Type is a kind of package.
type Type struct {
	Name, Dir, File string
	Required        []string // frontmatter beyond name and description
	Dimensions      []string // what only a live run can measure
}

// Types lists the kinds of package in the order of a scan.
var Types = []*Type{
	{Name: "skill", Dir: "skills", File: "SKILL.md", Dimensions: []string{"routing", "task outcome"}},
	{Name: "agent", Dir: "agents", File: "AGENT.md", Required: []string{"model", "color"}, Dimensions: []string{"routing", "task outcome"}},
	{Name: "hook", Dir: "hooks", File: "HOOK.md", Required: []string{"hook"}, Dimensions: []string{"event handling", "observable side effect"}},
	{Name: "rule", Dir: "rules", File: "RULE.md", Dimensions: []string{"routing", "constraint adherence"}},
	{Name: "command", Dir: "commands", File: "COMMAND.md", Dimensions: []string{"command invocation", "task outcome"}},
	{Name: "utility", Dir: "utilities", File: "UTILITY.md", Required: []string{"utility"}, Dimensions: []string{"utility invocation", "task outcome"}},
	{Name: "preset", Dir: "presets", File: "PRESET.md", Required: []string{"preset"}, Dimensions: []string{"preset loading", "configuration effect"}},
}

func findType(match func(*Type) bool) *Type {
	if i := slices.IndexFunc(Types, match); i >= 0 {
		return Types[i]
	}
	return nil
}

// ParseType returns the type of a name or a folder name, or nil.
func ParseType(name string) *Type {
	return findType(func(t *Type) bool { return strings.EqualFold(name, t.Name) || strings.EqualFold(name, t.Dir) })
}

// An Entry is one target in scope, whether or not it could be examined.
type Entry struct {
	Path string `json:"path"`
	Name string `json:"name"`
	Type string `json:"type,omitzero"`

	Record     *Record     `json:"report_v2,omitzero"`
	NotRun     string      `json:"not_run,omitzero"` // why there is no Record
	Validators []Validator `json:"validators"`
	Authored

	// Invalid is set if the target was unusable, rather than merely a folder
	// that a scan found without a definition.
	Invalid bool `json:"-"`
}

// Status is the static result: PASS, FAIL or NOT_RUN.
func (e *Entry) Status() Status {
	if e.Record == nil {
		return NotRun
	}
	return e.Record.Status
}

// An Audit is the result for a whole scope.
type Audit struct {
	Branch   string   `json:"branch"` // how the scope was chosen
	Types    []string `json:"types"`  // the filter, if any
	Entries  []*Entry `json:"packages"`
	Excluded []string `json:"excluded"`        // paths of other types
	LeftOut  []string `json:"left_out"`        // flat files, such as agents/reviewer.md, for which report-v2 has no record
	Reviewed bool     `json:"authored_review"` // a reviewer's file was merged
	Reviewer string   `json:"reviewer,omitzero"`

	only      []*Type
	seen      map[string]bool
	isCatalog bool
}

// Run audits each path: a package, its definition file, a type's folder or a
// whole catalog. A target that cannot be examined stays in the result.
func Run(paths []string, only []*Type) *Audit {
	a := &Audit{only: only, seen: map[string]bool{}}
	for _, t := range only {
		a.Types = append(a.Types, t.Name)
	}
	if len(paths) == 0 && !a.target(".", true) {
		a.isCatalog = true // an empty one
	}
	for _, name := range paths {
		a.target(filepath.Clean(name), false)
	}
	switch {
	case a.isCatalog && only != nil:
		a.Branch = "catalog filtered by type"
	case a.isCatalog:
		a.Branch = "catalog"
	case len(a.Entries) > 1:
		a.Branch = "several paths"
	default:
		a.Branch = "one package"
	}
	return a
}

// Fails reports whether the audit should fail a build. Strict also counts the
// validators, gaps in the scope and critical authored findings.
func (a *Audit) Fails(strict bool) bool {
	return slices.ContainsFunc(a.Entries, func(e *Entry) bool {
		return e.Invalid || e.Status() == Fail || strict && (e.Status() == NotRun ||
			slices.ContainsFunc(e.Validators, func(v Validator) bool { return v.Status == Fail || v.Unread }) ||
			slices.ContainsFunc(e.Findings, func(f Finding) bool { return f.Severity == Critical }))
	})
}
