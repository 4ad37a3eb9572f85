package run

import (
	"os"
	"slices"
	"strings"

	"evolve/contracts/skill"
	"evolve/internal/lab/run/agents"
	"evolve/internal/lab/run/graders"
	"evolve/internal/lab/run/suites"
)

// stock puts the arm's skill in the folder's home, and the case's files in its
// work folder. Neither the folder's name nor the task says which arm this is.
func (r *Runner) stock(folder agents.Folder, j *Journal, t Slot) (agents.Task, error) {
	c, arm := r.Suite.Case(t.Case), r.Arm(t.Arm)
	task := agents.Task{
		Folder: folder, Prompt: r.prompt(c), Model: arm.Model, Timeout: r.Timeout,
		Hidden: r.hidden(j), Case: c.ID, Repeat: t.Repeat,
	}
	if arm.Skill != nil {
		task.Skill = r.Name
		if err := arm.Skill.Install(r.Agent.SkillDir(folder, r.Name)); err != nil {
			return task, err
		}
	}
	return task, graders.Lay(c.Inputs, folder.Work)
}

// prompt tells a model of the files that the case's own prompt does not name.
func (r *Runner) prompt(c *suites.Case) string {
	const most = 20
	var unnamed []string
	for _, input := range c.Inputs {
		if !strings.Contains(c.Prompt, input.Name) && len(unnamed) < most {
			unnamed = append(unnamed, input.Name)
		}
	}
	if len(unnamed) == 0 || r.Agent.Name == agents.Command {
		return c.Prompt
	}
	return c.Prompt + "\n\nFiles in the working directory: " + strings.Join(unnamed, ", ")
}

// hidden returns the outermost of the paths that hold answers, or the other arm's skill.
func (r *Runner) hidden(j *Journal) []string {
	r.resolveHidden.Do(func() { r.Hidden = addOutermost(nil, r.Hidden...) }) // a suite may have a file for each case
	return addOutermost(slices.Clip(r.Hidden), r.Scratch.private(), j.shelf)
}

// addOutermost adds, with their links resolved, the paths that exist and lie in no earlier one.
func addOutermost(paths []string, more ...string) []string {
	for _, path := range more {
		path = skill.Resolve(path)
		covered := slices.ContainsFunc(paths, func(outer string) bool { return strings.HasPrefix(path+separator, outer+separator) })
		if _, err := os.Stat(path); err == nil && !covered {
			paths = append(paths, path)
		}
	}
	return paths
}

const separator = string(os.PathSeparator)
