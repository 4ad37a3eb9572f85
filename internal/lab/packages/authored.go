package packages

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/files"
	"evolve/internal/lab/skilldir/node"
)

// Severity orders a reviewer's findings for repair. It is never turned into a score.
type Severity string

// The severities, gravest first.
const (
	Critical Severity = "CRITICAL"
	High     Severity = "HIGH"
	Medium   Severity = "MEDIUM"
	Low      Severity = "LOW"
)

var severities = []Severity{Critical, High, Medium, Low}

func (s Severity) rank() int { return slices.Index(severities, s) }

// Authored is what a reviewer states about a package. It is attested, not checked.
type Authored struct {
	Findings     []Finding     `json:"authored_findings"`
	Coverage     []Coverage    `json:"branch_coverage"`
	Observations []Observation `json:"observed_behavior"`
}

// A Finding is a fault that a reviewer found by reading.
type Finding struct {
	Severity  Severity `json:"severity"`
	Criterion string   `json:"criterion,omitzero"`
	Message   string   `json:"message,omitzero"`
	Evidence  string   `json:"evidence"`
	Impact    string   `json:"impact,omitzero"`
	Remedy    string   `json:"remedy"`
}

// Coverage says how far one way of invoking a package was looked into.
type Coverage struct {
	Branch   string `json:"branch"`
	Source   string `json:"source,omitzero"`
	Expected string `json:"expected,omitzero"`
	State    string `json:"state"` // inspected, exercised or unmeasured
}

// An Observation is behaviour seen in a run, with a pointer to its artifact.
type Observation struct {
	Case        string `json:"case"`
	Environment string `json:"environment"`
	Artifact    string `json:"artifact"`
	Result      string `json:"result"`
}

// Merge adds a reviewer's file, in JSON or YAML, to the entries that it names.
// No Record changes.
func (a *Audit) Merge(file string) error {
	data, err := files.ReadFile(file, 16<<20)
	if err != nil {
		return err
	}
	m := &merger{Audit: a, file: file}
	root, syntax := node.JSON(string(data))
	if syntax != nil && !syntax.TooLarge && !strings.EqualFold(filepath.Ext(file), ".json") {
		root, syntax = node.YAML(string(data), 1)
	}
	switch {
	case syntax != nil:
		m.refuse(syntax.Line, "", "cannot be read: %s", syntax.Reason)
	case root.IsList():
		m.section("findings", root)
	case !root.IsMap():
		m.refuse(root.Line(), "", "must be a list of findings, or a map with `findings`")
	}
	for _, p := range root.Pairs() {
		m.section(strings.ToLower(p.Key), p.Value)
	}
	for _, e := range a.Entries {
		slices.SortStableFunc(e.Findings, func(x, y Finding) int { return x.Severity.rank() - y.Severity.rank() })
	}
	a.Reviewed = true
	return m.err
}

// A merger reads one file, and keeps the first refusal.
type merger struct {
	*Audit
	file string
	err  error
}

func (m *merger) refuse(line int, field, format string, args ...any) {
	if m.err == nil {
		m.err = fault.Refuse("findings-invalid", format, args...).At(m.file, line).In(field).
			WithHint("`evolve-lab packages --help` shows the form of this file")
	}
}

func (m *merger) section(key string, v node.Value) {
	read := map[string]func(*item, *Entry){"findings": (*item).finding, "coverage": (*item).coverage, "observations": (*item).observation}[key]
	switch {
	case key == "reviewer":
		m.Reviewer = v.Text()
	case read == nil:
		m.refuse(v.Line(), key, "is not one of reviewer, findings, coverage and observations")
	case v.IsSet() && !v.IsList():
		m.refuse(v.Line(), key, "is %s, and must be a list", v.Kind())
	default:
		for _, value := range v.Items() {
			if m.err != nil {
				return
			}
			it := &item{m, value.Line(), map[string]node.Value{}}
			for _, p := range value.Pairs() {
				it.unread[strings.ToLower(p.Key)] = p.Value
			}
			read(it, it.entry())
			for _, key := range slices.Sorted(maps.Keys(it.unread)) {
				m.refuse(it.unread[key].Line(), key, "is not a known key, and would be lost")
			}
		}
	}
}

// An item is one map of the file. Reading a key takes it out of unread.
type item struct {
	*merger
	line   int
	unread map[string]node.Value
}

func (it *item) optional(key string) string {
	var parts []string
	for _, v := range it.unread[key].OneOrMany() {
		parts = append(parts, strings.TrimSpace(v.Text()))
		if !v.IsScalar() {
			it.refuse(v.Line(), key, "is %s, and must be text", v.Kind())
		}
	}
	delete(it.unread, key)
	return strings.Join(parts, "; ")
}

func (it *item) required(key string) string {
	text := it.optional(key)
	if text == "" {
		it.refuse(it.line, key, "is missing or empty")
	}
	return text
}

// entry returns the package that the item is about. What concerns a package
// that --type left out, or has been refused, goes to an entry of no account.
func (it *item) entry() *Entry {
	name := path.Clean(strings.ReplaceAll(it.optional("package"), `\`, "/"))
	names := func(dir string) bool { return strings.HasSuffix("/"+dir, "/"+name) || dir == name }
	matches := slices.DeleteFunc(slices.Clone(it.Entries), func(e *Entry) bool { return name != "." && e.Name != name && !names(e.Path) })
	switch {
	case len(matches) == 1:
		return matches[0]
	case name == ".":
		it.refuse(it.line, "package", "is missing, and the scope is not one package")
	case len(matches) > 1:
		it.refuse(it.line, "package", "%q could be %s or %s; give the path", name, matches[0].Path, matches[1].Path)
	case !slices.ContainsFunc(it.Excluded, names):
		it.refuse(it.line, "package", "%q is not in scope", name)
	}
	return &Entry{}
}

func (it *item) finding(e *Entry) {
	f := Finding{
		Severity: Severity(strings.ToUpper(it.required("severity"))), Criterion: it.optional("criterion"), Message: it.optional("message"),
		Evidence: it.required("evidence"), Impact: it.optional("impact"), Remedy: it.required("remedy"),
	}
	if f.Severity.rank() < 0 {
		it.refuse(it.line, "severity", "must be CRITICAL, HIGH, MEDIUM or LOW")
	}
	e.Findings = append(e.Findings, f)
}

func (it *item) coverage(e *Entry) {
	c := Coverage{
		Branch: it.required("branch"), Source: it.optional("source"),
		Expected: it.optional("expected"), State: strings.ToLower(it.required("state")),
	}
	if !slices.Contains([]string{"inspected", "exercised", "unmeasured"}, c.State) {
		it.refuse(it.line, "state", "must be inspected, exercised or unmeasured")
	}
	e.Coverage = append(e.Coverage, c)
}

func (it *item) observation(e *Entry) {
	e.Observations = append(e.Observations, Observation{
		Case: it.required("case"), Environment: it.required("environment"),
		Artifact: it.required("artifact"), Result: it.required("result"),
	})
}
