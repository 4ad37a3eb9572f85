package outputs

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"evolve/contracts/fault"
	"evolve/internal/files"
	"evolve/internal/lab/run/proc"
	"evolve/internal/lab/skilldir/node"
	"evolve/schemas"
)

// ProjectFiles are the names under which a project file is looked for. Only
// the current folder is searched, since the file names commands to run.
var ProjectFiles = []string{"evolve-outputs.yaml", "evolve-outputs.yml", "evolve-outputs.json"}

// The limits of a command, unless its entry sets others.
const (
	DefaultTimeout   = time.Minute
	DefaultMaxOutput = 8 << 20
)

const maxProjectBytes = 4 << 20

// A Project is a project file, or a folder that has none.
type Project struct {
	Name   string // if the file gives one
	Dir    string
	Skills []Skill // in the file's order
}

// A Skill says how to obtain one skill's output. Paths are ready to open.
type Skill struct {
	Name        string
	Dir         string   // where the command runs: the project file's folder
	Path        string   // the skill's own folder; {skill} in Command
	Command     []string // or Output
	Input       string   // the command's standard input; {input} in Command
	Output      string   // a saved output
	Schema      string
	Maps        []string // objects whose keys are data
	Timeout     time.Duration
	MaxOutput   int
	ExpectError bool // the fixture is meant to end in status "error"
}

// FindProject returns the project file of the current folder, or "".
func FindProject() string {
	for _, name := range ProjectFiles {
		if _, err := os.Stat(name); err == nil {
			return name
		}
	}
	return ""
}

// LoadProject reads a project file, in YAML or JSON. With no path, the project is the
// current folder.
func LoadProject(path string) (*Project, error) {
	if path == "" {
		return &Project{Dir: "."}, nil
	}
	text, err := files.ReadFile(path, maxProjectBytes)
	if err != nil {
		return nil, err
	}
	project, problem := parseProject(string(text), filepath.Dir(path))
	if problem != nil {
		return nil, problem.At(path, problem.Line)
	}
	return project, nil
}

func badProject(line int, field, format string, args ...any) *fault.Error {
	return fault.Refuse("invalid-project", format, args...).In(field).At("", line).
		WithHint("`evolve-lab outputs --help` shows the format")
}

func parseProject(text, dir string) (*Project, *fault.Error) {
	top, syntax := node.JSON(text)
	if syntax != nil {
		top, syntax = node.YAML(text, 1)
	}
	if syntax != nil {
		return nil, badProject(syntax.Line, "", "%s", syntax.Reason)
	}
	entries := top.Get("skills")
	if len(entries.Pairs()) == 0 {
		return nil, badProject(entries.Line(), "skills", "must map each skill's name to its settings")
	}
	if twice := append(top.Repeated(), entries.Repeated()...); len(twice) > 0 {
		return nil, badProject(twice[0].Line, twice[0].Key, "appears twice")
	}
	name := top.Get("project")
	if name.IsSet() && !schemas.Plain(name.Text()) {
		return nil, badProject(name.Line(), "project", "a name must be %s", NameRule)
	}
	project := &Project{Name: name.Text(), Dir: dir}
	for _, entry := range entries.Pairs() {
		skill, err := parseSkill(entry, dir)
		if err != nil {
			return nil, err
		}
		project.Skills = append(project.Skills, skill)
	}
	return project, nil
}

// NameRule completes "a name must be".
const NameRule = "1 to 64 letters, digits and . _ -, starting with a letter or digit"

var settings = []string{"command", "output", "input", "path", "schema", "maps", "timeout", "max_output", "expect_error"}

func parseSkill(entry node.Pair, dir string) (Skill, *fault.Error) {
	s := Skill{Name: entry.Key, Dir: dir, Timeout: DefaultTimeout, MaxOutput: DefaultMaxOutput}
	if !schemas.Plain(s.Name) {
		return s, badProject(entry.Line, "skills", "a name must be %s", NameRule)
	}
	field := "skills." + s.Name
	for _, p := range entry.Value.Repeated() {
		return s, badProject(p.Line, field+"."+p.Key, "appears twice")
	}
	for _, p := range entry.Value.Pairs() {
		if p.Key != "<<" && !slices.Contains(settings, p.Key) {
			return s, badProject(p.Line, field+"."+p.Key, "is not a setting; they are %s", strings.Join(settings, ", "))
		}
	}
	for _, key := range settings {
		if v := entry.Value.Get(key); v.IsSet() {
			if problem := s.set(key, v); problem != "" {
				return s, badProject(v.Line(), field+"."+key, "%s", problem)
			}
		}
	}
	switch {
	case (s.Command == nil) == (s.Output == ""):
		return s, badProject(entry.Line, field, "needs either a command to run or a saved output, and not both")
	case s.Uses(skillMark) && s.Path == "":
		return s, badProject(entry.Line, field, "uses %s, and has no path", skillMark)
	case s.Uses(inputMark) && s.Input == "":
		return s, badProject(entry.Line, field, "uses %s, and has no input", inputMark)
	}
	return s, nil
}

// set applies one setting, or says what is wrong with it.
func (s *Skill) set(key string, v node.Value) (problem string) {
	var ok bool
	switch key {
	case "command":
		s.Command, problem = parseCommand(v)
	case "maps":
		if s.Maps, ok = texts(v.OneOrMany()); !ok {
			return "must list fields, such as output.data.by_file"
		}
	case "timeout":
		var err error
		if s.Timeout, err = proc.ParseTimeout(v.Text()); err != nil {
			return err.Error()
		}
	case "max_output":
		n, _ := v.Number()
		if s.MaxOutput = int(min(n, MaxOutput+1)); s.MaxOutput < 1 || s.MaxOutput > MaxOutput {
			return "must be a number of bytes, up to 67108864"
		}
	case "expect_error":
		if s.ExpectError, ok = v.Bool(); !ok {
			return "must be true or false"
		}
	default:
		if v.Text() == "" {
			return "must be a path, and is " + v.Kind()
		}
		path := filepath.FromSlash(strings.ReplaceAll(v.Text(), `\`, "/"))
		if !filepath.IsAbs(path) {
			path = filepath.Join(s.Dir, path)
		}
		*map[string]*string{"path": &s.Path, "input": &s.Input, "output": &s.Output, "schema": &s.Schema}[key] = path
	}
	return problem
}

// parseCommand takes a list, or one line if a shell would only split it into words.
func parseCommand(v node.Value) (args []string, problem string) {
	if v.IsScalar() {
		if strings.ContainsAny(v.Text(), "|&;<>()$`\"'*?~\n") {
			return nil, `is run without a shell; write it as a list, such as [python3, run.py, "two words"]`
		}
		args = strings.Fields(v.Text())
	} else if list, ok := texts(v.Items()); ok {
		args = list
	} else {
		return nil, `must list strings; put quotes around one that starts with a brace, such as "{skill}/run.py"`
	}
	if len(args) == 0 || args[0] == "" {
		return nil, "must name a program"
	}
	return args, ""
}

func texts(values []node.Value) (list []string, ok bool) {
	for _, v := range values {
		if !v.IsScalar() {
			return nil, false
		}
		list = append(list, v.Text())
	}
	return list, true
}
