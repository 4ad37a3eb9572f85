package suites

import (
	_ "embed" // the bundled scenarios
	"errors"
	"os"
	"path/filepath"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/files"
	"evolve/internal/lab/git"
	"evolve/internal/lab/skilldir/node"
)

//go:embed catalog/general.json
var bundled []byte

// Bundled is the Source of the scenarios that ship with the lab.
const Bundled = "bundled"

// Where a skill keeps its suites.
const (
	EvalsFolder     = "evals"
	EvalsFile       = EvalsFolder + "/evals.json"
	ScenariosFolder = "evaluations/scenarios"
)

// Own returns the path of a skill's own suite: its evals, else its scenarios,
// else "". One that is there but broken is still the one, since moving on to
// the next would measure something else.
func Own(skillDir string) string { return first(skillDir, EvalsFile, ScenariosFolder) }

func first(dir string, names ...string) string {
	for _, name := range names {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if _, err := os.Lstat(path); err == nil {
			return path
		}
	}
	return ""
}

// Load reads the suite at path: a file of any kind, or a folder of them. The
// files that cases name are looked for in the skill's folder, and read now, as git would commit them.
func Load(path string, skill git.Checkout) (*Suite, error) {
	r := newReader(path, skill)
	return r.suite, r.readAll(r.add)
}

// Scenarios reads the scenarios at path, if given; else the skill's own; else
// the bundled ones.
func Scenarios(path, skillDir string) (*Suite, error) {
	skill := git.Checkout{Dir: skillDir}
	if path == "" {
		path = first(skillDir, ScenariosFolder)
	}
	if path == "" {
		r := newReader(Bundled, skill)
		return r.suite, r.addScenarios(bundled, Bundled)
	}
	r := newReader(path, skill)
	return r.suite, r.readAll(func(text []byte, file string) error {
		err := r.addScenarios(text, file)
		if err != nil && newReader(path, skill).add(text, file) == nil {
			return fault.Refuse("invalid-scenarios", "holds evals, and no scenarios").At(file, 0).
				WithHint("`evolve-lab try` runs those: give it this file with --evals")
		}
		return err
	})
}

// A reader builds a Suite, and keeps count of what it has taken in.
type reader struct {
	suite    *Suite
	skill    git.Checkout
	contents map[string]Input // of the input files read so far, by path

	bytes, checks, patterns, patternBytes, inputs, inputBytes int
}

func newReader(source string, skill git.Checkout) *reader {
	suite := &Suite{Source: source, byID: map[string]*Case{}}
	return &reader{suite: suite, skill: skill, contents: map[string]Input{}}
}

func (r *reader) readAll(add func(text []byte, file string) error) (err error) {
	r.suite.Files, err = suiteFiles(r.suite.Source)
	if err != nil {
		return err
	}
	for _, file := range r.suite.Files {
		text, err := files.ReadFile(file, maxBytes)
		if err != nil {
			return err
		}
		if err := r.measure(text, file); err != nil {
			return err
		}
		if err := add(text, file); err != nil {
			return err
		}
	}
	return nil
}

func suiteFiles(source string) (paths []string, err error) {
	info, err := os.Stat(source)
	if err != nil {
		return nil, fault.Refuse("invalid-scenarios", "there is no such file or folder").At(source, 0)
	}
	if !info.IsDir() {
		return []string{source}, nil
	}
	if path := first(source, filepath.Base(EvalsFile)); path != "" && filepath.Base(source) == EvalsFolder {
		return []string{path}, nil // the others there are its inputs
	}
	entries, err := os.ReadDir(source)
	for _, e := range entries {
		if strings.EqualFold(filepath.Ext(e.Name()), ".json") && !strings.HasPrefix(e.Name(), ".") {
			paths = append(paths, filepath.Join(source, e.Name()))
		}
	}
	if err == nil && paths == nil {
		return nil, fault.Refuse("invalid-scenarios", "holds no .json file").At(source, 0).WithHint("`evolve-lab scenarios --help` shows a scenario")
	}
	return paths, err
}

// add takes in a file of any kind.
func (r *reader) add(text []byte, file string) error {
	document, syntax := node.JSON(string(text))
	if syntax != nil {
		return fault.Refuse("invalid-evals", "is not JSON: %s", syntax.Reason).At(file, syntax.Line)
	}
	for _, item := range document.OneOrMany() {
		if item.Get("compliance_markers").Exists() || item.Get("expected_action").Exists() {
			return r.addScenarios(text, file)
		}
	}
	return r.addEvals(place{Value: document, file: file})
}

// admit adds a finished case to the suite.
func (r *reader) admit(c *Case) error {
	if taken := r.suite.Case(c.ID); taken != nil {
		return errors.New("is used already, in " + taken.file)
	}
	r.checks += len(c.Checks)
	if len(r.suite.Cases) == maxCases || r.checks > maxChecks {
		return errTooManyCases
	}
	r.suite.byID[keyOf(c.ID)] = c
	r.suite.Cases = append(r.suite.Cases, c)
	return nil
}
