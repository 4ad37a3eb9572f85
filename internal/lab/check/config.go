package check

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/files"
	"evolve/internal/lab/skilldir"
	"evolve/internal/lab/skilldir/node"
)

// ConfigFile is looked for in a skill's folder, then upwards to the root of
// its repository. The nearest one applies.
const ConfigFile = ".evolve-lab.yaml"

type config struct {
	dir         string // absolute
	disable     []Disabled
	exclude     []string
	targetScore *int
}

// configAt returns the configuration for the folder dir, whose absolute path is abs.
func (d *discovery) configAt(dir, abs string) (c *config, err error) {
	if d.named != nil {
		return d.named, nil
	}
	if c, ok := d.configs[abs]; ok {
		return c, nil
	}
	name := filepath.Join(dir, ConfigFile)
	var content *skilldir.Content
	if d.mayHold(dir, ConfigFile) {
		content = skilldir.ReadIn(abs, ConfigFile)
	}
	switch {
	case content != nil && content.Unread() != "":
		return nil, fault.Refuse("config-invalid", "was not read: %s", content.Unread()).At(name, 0)
	case content != nil:
		c, err = parseConfig(name, abs, content.Text)
	case d.mayHold(dir, ".git") && skilldir.Holds(abs, ".git") || filepath.Dir(abs) == abs:
		c = &config{}
	default:
		c, err = d.configAt(filepath.Join(dir, ".."), filepath.Dir(abs))
	}
	d.configs[abs] = c
	return c, err
}

func readConfig(name string) (*config, error) {
	text, err := files.ReadFile(name, 1<<20)
	if err != nil {
		return nil, err
	}
	abs, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	return parseConfig(name, filepath.Dir(abs), string(text))
}

func parseConfig(name, dir, text string) (*config, error) {
	refuse := func(line int, field, format string, args ...any) (*config, error) {
		return nil, fault.Refuse("config-invalid", format, args...).At(name, line).In(field).
			WithHint("the keys are disable (rule ids), exclude (folder patterns) and target_score (0 to 100)")
	}
	root, syntax := node.YAML(text, 1)
	if syntax != nil {
		return refuse(syntax.Line, "", "not valid YAML: %s", syntax.Reason)
	} else if root.IsSet() && !root.IsMap() {
		return refuse(root.Line(), "", "is %s, not a map", root.Kind())
	}
	c := &config{dir: dir}
	for _, p := range root.Pairs() {
		for _, v := range p.Value.OneOrMany() {
			if err := c.set(p.Key, v, name); err != nil {
				return refuse(v.Line(), p.Key, "%v", err)
			}
		}
	}
	return c, nil
}

func (c *config) set(key string, v node.Value, file string) error {
	switch strings.ReplaceAll(strings.ToLower(key), "-", "_") {
	case "disable":
		for word := range strings.FieldsSeq(strings.ReplaceAll(v.Text(), ",", " ")) {
			id, err := ParseRule(word)
			if err != nil {
				return err
			}
			c.disable = append(c.disable, Disabled{RuleID: id, By: fmt.Sprintf("%s:%d", filepath.ToSlash(file), v.Line())})
		}
	case "exclude":
		c.exclude = append(c.exclude, v.Text())
		if err := CheckPattern(v.Text()); err != nil {
			return err
		}
	case "target_score":
		score, ok := v.Number()
		if !ok || score < 0 || score > 100 || score != float64(int(score)) {
			return errors.New("must be a whole number from 0 to 100")
		}
		c.targetScore = new(int(score))
	default:
		return errors.New("is not a known key")
	}
	if !v.IsScalar() {
		return fmt.Errorf("holds %s where text is needed", v.Kind())
	}
	return nil
}

// CheckPattern refuses a malformed pattern of folders to exclude.
func CheckPattern(pattern string) error {
	if _, err := path.Match(pattern, ""); err != nil {
		return fmt.Errorf("%q is not a valid pattern", pattern)
	}
	return nil
}

// matches reports whether a pattern matches the end of a folder's path, whole
// names at a time: "fixtures" and "tests/*" match at any depth.
func matches(patterns []string, dir string) bool {
	if len(patterns) == 0 {
		return false
	}
	names := strings.Split(filepath.ToSlash(dir), "/")
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = strings.TrimSuffix(strings.TrimPrefix(path.Clean(filepath.ToSlash(pattern)), "**/"), "/**")
		ok, _ := path.Match(pattern, path.Join(names[max(len(names)-1-strings.Count(pattern, "/"), 0):]...))
		return ok
	})
}
