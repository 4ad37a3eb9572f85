package scenarios

import (
	_ "embed" // the bundled catalog
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evolve/contracts/fault"
	"evolve/internal/files"
	"evolve/schemas"
)

//go:embed catalog/general.json
var bundled []byte

// Bundled is the Source of the catalog that ships with the lab.
const Bundled = "bundled"

// ownCatalog is where a skill keeps its scenarios.
const ownCatalog = "evaluations/scenarios"

// The limits of a catalog.
const (
	maxScenarios = 10_000
	maxFileBytes = 32 << 20
)

// A Catalog is the scenarios of one source, in order.
type Catalog struct {
	Source    string // a path, or Bundled
	Scenarios []*Scenario

	defined map[string]string // the file of each id, in lower case
}

// Find loads the scenarios at path, if given; else the skill's own, if it has
// a folder of them; else the bundled ones. A source that is there but broken or
// empty is an error: moving on to the next would measure something else.
func Find(path, skillDir string) (*Catalog, error) {
	c := &Catalog{Source: path, defined: map[string]string{}}
	if path == "" {
		c.Source = filepath.Join(skillDir, filepath.FromSlash(ownCatalog))
		if _, err := os.Lstat(c.Source); err != nil {
			c.Source = Bundled
			return c, c.add(bundled, Bundled)
		}
	}
	paths, err := catalogFiles(c.Source)
	if err != nil {
		return nil, err
	}
	for _, file := range paths {
		text, err := files.ReadFile(file, maxFileBytes)
		if err != nil {
			return nil, err
		}
		if err := c.add(text, file); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func catalogFiles(source string) (paths []string, err error) {
	info, err := os.Stat(source)
	if err != nil {
		return nil, fault.Refuse("invalid-scenarios", "there is no such file or folder").At(source, 0)
	}
	if !info.IsDir() {
		return []string{source}, nil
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

// add takes in a file that holds one scenario or a list.
func (c *Catalog) add(text []byte, file string) error {
	var value jsontext.Value
	if err := schemas.Get("scenario").Decode(text, &value); err != nil {
		f := fault.From(err)
		return f.At(file, f.Line)
	}
	single := value.Kind() == '{'
	if single {
		value = append(append([]byte("["), value...), ']')
	}
	var list []*Scenario
	if err := json.Unmarshal(value, &list); err != nil {
		return schemas.Unreadable(text, err).At(file, 0)
	}
	for i, s := range list {
		if path, problem := c.admit(s, file); problem != "" {
			if !single {
				path = append([]string{strconv.Itoa(i)}, path...)
			}
			return fault.Refuse("invalid-scenarios", "%s", problem).In(schemas.FieldName(path)).At(file, schemas.LineOf(text, path))
		}
	}
	return nil
}

// admit adds s to the catalog, or says what is wrong and in which field.
func (c *Catalog) admit(s *Scenario, file string) (path []string, problem string) {
	s.ID = strings.TrimSpace(s.ID)
	if first, taken := c.defined[strings.ToLower(s.ID)]; taken {
		return []string{"id"}, "is used already, in " + first
	}
	if len(c.Scenarios) == maxScenarios {
		return nil, "a catalog may hold " + strconv.Itoa(maxScenarios) + " scenarios"
	}
	for _, list := range []struct {
		field   string
		sources []string
		into    *[]marker
	}{{"compliance_markers", s.Compliance, &s.compliance}, {"violation_markers", s.Violation, &s.violation}} {
		for i, source := range list.sources {
			m, err := compileMarker(source)
			if err != nil {
				return []string{list.field, strconv.Itoa(i)}, err.Error()
			}
			*list.into = append(*list.into, m)
		}
	}
	c.defined[strings.ToLower(s.ID)] = file
	c.Scenarios = append(c.Scenarios, s)
	return nil, ""
}
