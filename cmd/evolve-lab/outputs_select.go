package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/lab/outputs"
	"evolve/internal/text/plain"
	"evolve/schemas"
)

// An outputsSelection is which skills to evaluate, and what overrides their entries.
type outputsSelection struct {
	names                         []string
	all                           bool
	project, path, output, schema string
}

func (s *outputsSelection) register(flags *pflag.FlagSet) {
	flags.BoolVar(&s.all, "all", false, "every skill in the project file")
	flags.StringVar(&s.project, "config", "", "the project `file` (default "+outputs.ProjectFiles[0]+")")
	flags.StringVar(&s.path, "path", "", "the skill's `folder`, in place of its entry's: a candidate, say")
	flags.StringVar(&s.output, "output", "", "judge this saved output `file`, and run nothing; needs no project file")
	flags.StringVar(&s.schema, "schema", "", "the skill's own JSON Schema `file`, checked as well")
}

// flags spells the selection's flags again, for a next step.
func (s outputsSelection) flags() (words string) {
	for _, flag := range [][2]string{{"config", s.project}, {"path", s.path}, {"output", s.output}, {"schema", s.schema}} {
		if flag[1] != "" {
			words += " --" + flag[0] + " " + plain.Quote(flag[1])
		}
	}
	return words
}

// load returns the project, with only the skills that are selected.
func (s outputsSelection) load() (*outputs.Project, error) {
	file := cmp.Or(s.project, outputs.FindProject())
	switch {
	case s.all == (len(s.names) > 0):
		return nil, cli.Usage("name the skills to evaluate, or give --all, but not both")
	case s.path+s.output+s.schema != "" && len(s.names) != 1:
		return nil, cli.Usage("--path, --output and --schema are about one skill; give its name alone")
	case file == "" && s.output == "":
		return nil, fault.Refuse("project-not-found", "there is no %s in this folder", outputs.ProjectFiles[0]).
			WithHint("`evolve-lab outputs --help` shows one; or judge a saved output: evolve-lab outputs eval NAME --output FILE")
	}
	project, err := outputs.LoadProject(file)
	if err != nil || s.all {
		return project, err
	}
	var chosen []outputs.Skill
	for i, name := range s.names {
		if slices.Index(s.names, name) < i {
			continue
		}
		skill, err := s.find(project.Skills, name)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, skill)
	}
	project.Skills = chosen
	return project, nil
}

func (s outputsSelection) find(listed []outputs.Skill, name string) (outputs.Skill, error) {
	skill, names := outputs.Skill{Name: name}, make([]string, len(listed))
	for i, entry := range listed {
		names[i] = entry.Name
		if entry.Name == name {
			skill = entry
		}
	}
	switch {
	case s.output == "" && !slices.Contains(names, name):
		return skill, fault.Refuse("unknown-skill", "the project file has no skill %s", name).WithHint("it has: %s", strings.Join(names, ", "))
	case !schemas.Plain(name):
		return skill, cli.Usage("a skill's name must be %s", outputs.NameRule)
	case s.output != "":
		skill.Command, skill.Output = nil, s.output
	}
	skill.Schema = cmp.Or(s.schema, skill.Schema)
	if s.path == "" {
		return skill, nil
	}
	err := skill.MoveTo(s.path)
	return skill, err
}
