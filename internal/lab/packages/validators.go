package packages

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir"
	"evolve/internal/lab/skilldir/markdown"
	"evolve/internal/lab/skilldir/node"
	"evolve/internal/text/lazy"
)

// A Validator is the result of one policy check beyond report-v2. It never
// changes the Record.
type Validator struct {
	Name     string    `json:"name"`
	Status   Status    `json:"status"`
	Reason   string    `json:"reason,omitzero"` // why it did not run
	Problems []Problem `json:"problems"`
	Unread   bool      `json:"-"` // it had a file to check, and could not
}

// A Problem is one thing that a validator refuses.
type Problem struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

func validatorsNotRun(reason string) []Validator {
	var all []Validator
	for _, name := range []string{"frontmatter", "references", "evals"} {
		all = append(all, Validator{Name: name, Status: NotRun, Reason: reason})
	}
	return all
}

// A validation collects one validator's problems in one file.
type validation struct {
	Validator
	file string
}

// maxProblems bounds what one validator lists.
const maxProblems = 1000

func (v *validation) problem(line int, format string, args ...any) {
	v.Status = Fail
	switch {
	case len(v.Problems) < maxProblems:
		v.Problems = append(v.Problems, Problem{v.file, line, rules.Clip(fmt.Sprintf(format, args...), 300)})
	case len(v.Problems) == maxProblems:
		v.Problems = append(v.Problems, Problem{v.file, line, fmt.Sprintf("problems after the first %d are not listed", maxProblems)})
	}
}

// unread notes that the validator could not read its file.
func (v *validation) unread(why string) {
	v.Status, v.Reason, v.Unread = NotRun, v.file+" was not read: "+why, true
}

// require notes a problem with a field of parent unless ok.
func (v *validation) require(ok bool, parent node.Value, key, demand string) {
	if at := parent.Get(key[strings.LastIndex(key, ".")+1:]); !ok && at.Exists() {
		v.problem(at.Line(), "`%s` must be %s", key, demand)
	} else if !ok {
		v.problem(parent.Line(), "`%s` is missing, and must be %s", key, demand)
	}
}

func validate(p *skilldir.Package, t *Type, definition *skilldir.File) []Validator {
	start := func(name, file string) *validation { return &validation{Validator{Name: name, Status: Pass}, file} }
	front, references, evals := start("frontmatter", t.File), start("references", t.File), start("evals", casesFile)
	c := definition.Content()
	front.frontmatter(p.Name, t, c)
	references.references(p, c)
	if c.Frontmatter().Strict.Get("metadata").Get("status").Text() == "deprecated" {
		evals.Status, evals.Reason = NotRun, "the package is deprecated"
	} else {
		evals.cases(p)
	}
	return []Validator{front.Validator, references.Validator, evals.Validator}
}

func (v *validation) frontmatter(folder string, t *Type, c *skilldir.Content) {
	fm := c.Frontmatter()
	if why := whyNoBlock(c); why != "" {
		v.problem(1, "%s", why)
	}
	if fm.Invalid != nil {
		v.problem(fm.Invalid.Line, "not valid YAML: %s", fm.Invalid.Reason)
		return
	}
	fields := fm.Strict
	if !fields.IsMap() {
		if v.Status == Pass {
			v.problem(fm.Line, "the frontmatter is not a map")
		}
		return
	}
	name, length := fields.Get("name").Text(), utf8.RuneCountInString(strings.TrimSpace(fields.Get("description").Text()))
	wellFormed := name != "" && len(name) <= 64 && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == "" && strings.Trim(name, "-") == name
	v.require(wellFormed, fields, "name", "up to 64 of a-z, 0-9 and hyphens, with no hyphen at an end")
	v.require(name == folder || name == "", fields, "name", fmt.Sprintf("the folder's name, %q", folder))
	v.require(50 <= length && length <= 1024, fields, "description", fmt.Sprintf("50 to 1024 characters (it has %d)", length))
	if ver := version(fields); !ver.IsSet() {
		v.problem(fields.Line(), "`metadata.version` is missing, and must be X.Y.Z")
	} else if !isVersion(ver.Text()) {
		v.problem(ver.Line(), "the version must be X.Y.Z")
	}
	v.typeDetails(t, fields)
}

func (v *validation) typeDetails(t *Type, fields node.Value) {
	own := fields.Get(t.Name)
	switch t.Name {
	case "skill", "rule":
		return
	case "agent":
		v.require(slices.Contains([]string{"opus", "sonnet", "haiku"}, fields.Get("model").Text()), fields, "model", "opus, sonnet or haiku")
		v.require(isText(fields.Get("color")), fields, "color", "a string")
		return
	}
	v.require(own.IsMap(), fields, t.Name, "a map")
	if !own.IsMap() {
		return
	}
	switch t.Name {
	case "hook":
		handler := own.Get("handler")
		v.require(len(own.Get("events").Items()) > 0, own, "hook.events", "a list of at least one event")
		v.require(!isEmpty(handler.Get("type")) && !isEmpty(handler.Get("command")), own, "hook.handler", "a map with `type` and `command`")
	case "utility":
		v.require(isText(own.Get("runtime")), own, "utility.runtime", "a string")
	case "preset":
		packages := own.Get("packages")
		some := len(packages.Items()) > 0 || slices.ContainsFunc(packages.Pairs(), func(p node.Pair) bool { return !isEmpty(p.Value) })
		v.require(some, own, "preset.packages", "a list or map of at least one package")
	}
}

func isText(v node.Value) bool { return v.IsString() && strings.TrimSpace(v.Text()) != "" }

var (
	mention      = lazy.Regexp(`(?:^|[^\w/.-]|(?:^|[^.])\./)((?:references|assets)/[\pL\d_./%-]+)([*{<$]?)`)
	otherPackage = lazy.Regexp(`\.\./(?:` + strings.Join(typeDirs(), "|") + `)/`)
)

func typeDirs() (dirs []string) {
	for _, t := range Types {
		dirs = append(dirs, t.Dir)
	}
	return dirs
}

// references checks that every local pointer of the definition leads to a file
// of the package, so that the package can be installed by itself.
func (v *validation) references(p *skilldir.Package, c *skilldir.Content) {
	links := c.Markdown().Links()
	if why := c.Markdown().Unparsed(); why != "" {
		v.unread(why)
		return
	}
	body, reported := c.Frontmatter().Body, map[string]bool{}
	check := func(at int, name string) {
		name = path.Clean(name)
		switch f := p.File(name); {
		case reported[name]:
		case skilldir.Leaves(name) || f != nil && f.Link == skilldir.Outside:
			v.problem(c.LineAt(at), "%s lies outside the package", name)
		case !p.Exists(name):
			v.problem(c.LineAt(at), "%s does not exist", name)
		}
		reported[name] = true
	}
	inLink := make([]bool, len(c.Text))
	for _, link := range links {
		for i := range len(link.Destination) {
			inLink[link.Offset+i] = true
		}
		if target := link.Target(); target.Kind == markdown.Relative && target.Path != "" {
			check(link.Offset, target.Path)
		}
	}
	for _, m := range mention().FindAllStringSubmatchIndex(c.Text[body:], -1) {
		at, rest := body+m[2], c.Text[body+m[3]:]
		isPattern := m[5] > m[4] && !strings.HasPrefix(rest, "**") && !strings.HasPrefix(rest, "</")
		if !isPattern && !inLink[at] && c.Markdown().FenceAt(at) == nil {
			check(at, strings.TrimRight(c.Text[at:body+m[3]], ".")) // a sentence may end here
		}
	}
	for _, m := range otherPackage().FindAllStringIndex(c.Text[body:], -1) {
		if !inLink[body+m[0]] {
			v.problem(c.LineAt(body+m[0]), "%s points into another package", c.Text[body+m[0]:body+m[1]])
		}
	}
	slices.SortStableFunc(v.Problems, func(a, b Problem) int { return a.Line - b.Line })
}
