package outputs

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"evolve/contracts/skill"
	"evolve/internal/cli"
	"evolve/internal/files"
	"evolve/internal/lab/run/proc"
	"evolve/internal/text/plain"
)

// What a command may use in place of its skill's folder and its input file.
const (
	skillMark = "{skill}"
	inputMark = "{input}"
)

// Uses reports whether the command holds a mark.
func (s Skill) Uses(mark string) bool {
	return slices.ContainsFunc(s.Command, func(arg string) bool { return strings.Contains(arg, mark) })
}

// MoveTo points s at another copy of the skill, such as a candidate. It refuses
// if the command would go on running the old copy.
func (s *Skill) MoveTo(dir string) error {
	if s.Command != nil && !s.Uses(skillMark) {
		return cli.Usage("the command of %s does not use %s, so it would not run the skill in %s", s.Name, skillMark, dir).
			WithHint(`name the skill's files as "%s/scripts/run.py" in the project file`, skillMark)
	}
	s.Path = dir
	return nil
}

// args returns the command with its marks filled in. The paths are absolute,
// since the command runs in another folder than ours.
func (s Skill) args() []string {
	abs := func(path string) string {
		full, _ := filepath.Abs(path)
		return cmp.Or(full, path)
	}
	marks := strings.NewReplacer(skillMark, abs(s.Path), inputMark, abs(s.Input))
	args := make([]string, len(s.Command))
	for i, arg := range s.Command {
		args[i] = marks.Replace(arg)
	}
	return args
}

// Action says what collecting the output involves.
func (s Skill) Action() string {
	if s.Output != "" {
		return "read " + plain.Quote(s.Output)
	}
	action := "run"
	for _, arg := range s.args() {
		action += " " + plain.Quote(arg)
	}
	if s.Input != "" {
		action += " < " + plain.Quote(s.Input)
	}
	return action
}

// A Sample is one output of a skill, ready to be judged.
type Sample struct {
	Skill   Skill
	Problem error          // the set-up is at fault, so nothing is known about the skill
	Folder  skill.Identity // the skill's folder before the run, if it has one

	schema *Schema
	input  []byte
	text   []byte
	run    *proc.Exit // nil for a saved output
}

// Prepare reads everything that s names, and runs nothing.
func Prepare(s Skill) *Sample {
	sample := &Sample{Skill: s}
	sample.Problem = sample.load()
	return sample
}

func (x *Sample) load() (err error) {
	s := x.Skill
	if s.Path != "" {
		if x.Folder, err = skill.ReadContent(s.Path); err != nil {
			return err
		}
	}
	if s.Schema != "" {
		if x.schema, err = LoadSchema(s.Schema); err != nil {
			return err
		}
	}
	if s.Input != "" {
		if x.input, err = files.ReadBytes(s.Input, MaxOutput); err != nil {
			return err
		}
	}
	if s.Output != "" {
		x.text, err = files.ReadFile(s.Output, MaxOutput)
	}
	return err
}

// Collect obtains the skills' outputs, jobs at a time, and calls finished after each.
func Collect(ctx context.Context, skills []Skill, jobs int, finished func()) ([]*Sample, error) {
	samples := make([]*Sample, len(skills))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(jobs)
	for i, s := range skills {
		group.Go(func() error {
			defer finished()
			if samples[i] = Prepare(s); samples[i].Problem == nil && s.Output == "" {
				return samples[i].collect(ctx)
			}
			return nil
		})
	}
	return samples, group.Wait()
}

// collect runs the skill's command.
func (x *Sample) collect(ctx context.Context) error {
	s := x.Skill
	run, err := proc.Run(ctx, proc.Command{Args: s.args(), Dir: s.Dir, Stdin: x.input, Timeout: s.Timeout, MaxOutput: s.MaxOutput})
	if err != nil {
		return err
	}
	// A program of the skill's own that will not start is the skill's fault.
	if run.Ending == proc.NotStarted && !strings.Contains(s.Command[0], skillMark) {
		x.Problem = errors.New("the command " + run.Detail)
		return nil
	}
	x.run = &run
	x.text, err = files.Decode(run.Stdout)
	return err
}
