package formats

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
	"evolve/internal/files/stream"
	"evolve/schemas"
	"evolve/trials"
)

// Harbor writes jobs/<job>/result.json, and jobs/<job>/<trial>/result.json for
// each run of each task.

type harborSpan struct {
	Started  scalar.Moment `json:"started_at"`
	Finished scalar.Moment `json:"finished_at"`
}

type harborUsage struct {
	Input  scalar.Amount `json:"n_input_tokens"` // with the cached ones
	Output scalar.Amount `json:"n_output_tokens"`
	Cost   scalar.Amount `json:"cost_usd"`
}

type harborTrial struct {
	ID     stream.Text `json:"id"`
	Task   stream.Text `json:"task_name"` // the folder has only the start of it
	Name   stream.Text `json:"trial_name"`
	Config struct {
		Job   stream.Text `json:"job_id"`
		Agent struct {
			Name  stream.Text `json:"name"`
			Model stream.Text `json:"model_name"`
		} `json:"agent"`
	} `json:"config"`
	Agent struct {
		Name    stream.Text `json:"name"`
		Version stream.Text `json:"version"`
		Model   struct {
			Name stream.Text `json:"name"`
		} `json:"model_info"`
	} `json:"agent_info"`
	Usage harborUsage `json:"agent_result"`
	Steps []struct {
		Usage harborUsage `json:"agent_result"`
	} `json:"step_results"`
	Verifier struct {
		Rewards map[string]scalar.Amount `json:"rewards"`
	} `json:"verifier_result"`
	Exception *struct {
		Type    stream.Text `json:"exception_type"`
		Message stream.Text `json:"exception_message"`
	} `json:"exception_info"`
	Started   scalar.Moment `json:"started_at"`
	Setup     *harborSpan   `json:"environment_setup"`
	Execution *harborSpan   `json:"agent_execution"`

	file string
}

// A harborResult is either kind of result.json.
type harborResult struct {
	harborTrial
	Total  scalar.Amount `json:"n_total_trials"`
	Trials []harborTrial `json:"trial_results"` // only some versions repeat them here
	Stats  struct {
		Errors  scalar.Amount `json:"n_errors"`
		Errored scalar.Amount `json:"n_errored_trials"`
		Evals   map[string]struct {
			Rewards map[string]map[string][]stream.Present `json:"reward_stats"` // the trials, by key and value
		} `json:"evals"`
	} `json:"stats"`
}

// harborJobs reads each job in the folder.
func (f *folder) harborJobs() error {
	jobs, claimed := map[string]*harborResult{}, map[string]bool{}
	trialsOf := map[string][]harborTrial{}
	trialDirs := map[string]bool{}
	for _, path := range f.named("result.json") {
		r, dir := new(harborResult), filepath.Dir(path)
		if under(path, trialDirs) { // the agent's own file
			continue
		}
		err := decodeFile(path, r)
		switch {
		case f.ctx.Err() != nil:
			return f.ctx.Err()
		case !f.wants("harbor") || r.Name == "" && !r.Total.Known: // some other tool's
		case err != nil:
			return err
		case r.Total.Known:
			jobs[dir], claimed[dir] = r, true
			trialsOf[dir] = slices.Clip(trialsOf[dir])
		default:
			r.file, claimed[dir], trialDirs[dir] = path, true, true
			trialsOf[filepath.Dir(dir)] = append(trialsOf[filepath.Dir(dir)], r.harborTrial)
		}
	}
	f.claim(claimed)
	for _, dir := range slices.Sorted(maps.Keys(trialsOf)) {
		s := newSheet("harbor", dir)
		if err := cmp.Or(jobs[dir], new(harborResult)).addTo(s, trialsOf[dir], f.opt.Scorer); fault.Is(err, "no-results") {
			f.why, f.Warnings = cmp.Or(f.why, err), append(f.Warnings, err.Error())
		} else if err != nil {
			return err
		} else if err := f.keep(s); err != nil {
			return err
		}
	}
	return nil
}

func readHarborJob(s *sheet, j *stream.JSON, opt *Options) error {
	return s.whole(j, each(j, func(job *harborResult, _ int) error { return job.addTo(s, nil, opt.Scorer) }))
}

func readHarborTrials(s *sheet, j *stream.JSON, opt *Options) error {
	var job harborResult
	err := s.lines(j, each(j, func(t *harborTrial, _ int) error {
		job.Trials = append(job.Trials, *t)
		return nil
	}))
	if err != nil {
		return err
	}
	return job.addTo(s, nil, opt.Scorer)
}

func (job *harborResult) addTo(s *sheet, found []harborTrial, scorer string) error {
	if len(found) == 0 {
		found = job.Trials
	}
	if len(found) == 0 {
		return fault.Refuse("no-results", "is a Harbor job without its trials").At(s.Path, 0).
			WithHint("point at the job's folder, with a <trial>/result.json in it for each trial")
	}
	keys := map[string]bool{}
	for _, t := range found {
		for key := range t.Verifier.Rewards {
			keys[key] = true
		}
	}
	if scorer == "" && keys["reward"] {
		scorer = "reward"
	}
	key, err := s.chooseScore(scorer, keys)
	if err != nil {
		return err
	}
	var exceptions, silent int
	for _, t := range found {
		e := t.entry(key)
		if e.Name == "" {
			return s.Refuse(0, "is missing").In("task_name").At(cmp.Or(t.file, s.Path), 0)
		}
		if t.Exception != nil {
			exceptions++
		} else if e.Score == scalar.ScoreOf(0) && !e.Tokens.Known && e.Model != "" {
			silent++
		}
		if err := s.Add(&e); err != nil {
			return err
		}
	}
	s.Run = string(job.ID)
	job.check(s, key, exceptions)
	if silent > 0 {
		s.Warn("%d of its trials scored 0 and report no tokens; check that the agent ever got a reply", silent)
	}
	return nil
}

func (job *harborResult) check(s *sheet, rewardKey string, exceptions int) {
	var stated scalar.Amount
	for _, eval := range job.Stats.Evals {
		for value, names := range eval.Rewards[rewardKey] {
			if reward, _ := scalar.ParseNumber(value); reward == 1 {
				stated.Value += float64(len(names))
			}
			stated.Known = true
		}
	}
	var full, missing int
	for _, score := range s.Scores() {
		if !score.Known() {
			missing++
		} else if score.Part == 1 {
			full++
		}
	}
	s.expect("trials", job.Total, s.Len())
	s.expect("trials with an exception", job.Stats.Errored.Or(job.Stats.Errors), exceptions)
	s.expect("trials with a reward of 1", stated, full)
	if missing > 0 && job.Total.Known {
		s.Warn("%d of its trials have no reward; the job's own mean counts them as 0, and here they are unscored", missing)
	}
}

// entry leaves out task_checksum, which covers the skills in the task's folder
// and so differs between arms.
func (t *harborTrial) entry(rewardKey string) evals.Entry {
	e := evals.Entry{When: t.Started, Order: t.Started.Micros, Class: t.class()}
	e.Name, e.Run, e.Trial, e.File = string(t.Task), string(t.Config.Job), string(t.ID+"/"+t.Name), t.file
	e.Model = path.Base(firstOf(t.Agent.Model.Name, t.Config.Agent.Model, "unknown")) // only the second has the provider
	if e.Model == "unknown" {
		e.Model = ""
	}
	if e.Runtime = firstOf(t.Agent.Name, t.Config.Agent.Name); e.Runtime != "" && schemas.Plain(string(t.Agent.Version)) && t.Agent.Version != "unknown" {
		e.Runtime += "-" + string(t.Agent.Version)
	}
	if reward := t.Verifier.Rewards[rewardKey]; reward.Known { // even after an exception
		e.Score = scalar.ScoreOf(reward.Value)
	}
	var stepTokens, stepCost scalar.Amount
	for _, step := range t.Steps {
		stepTokens, stepCost = stepTokens.Plus(step.Usage.Input).Plus(step.Usage.Output), stepCost.Plus(step.Usage.Cost)
	}
	e.Tokens, e.Cost = t.Usage.Input.Plus(t.Usage.Output).Nonzero().Or(stepTokens.Nonzero()), t.Usage.Cost.Or(stepCost)
	if t.Execution != nil {
		e.Seconds = t.Execution.Started.Until(t.Execution.Finished)
	}
	return e
}

func (t *harborTrial) class() trials.ErrorClass {
	if t.Exception == nil {
		return ""
	}
	class := evals.Classify(string(t.Exception.Type))
	// The message of a failed command quotes the task, which may be about anything.
	if message := string(t.Exception.Message); (class == trials.Crash || class == "") && !strings.HasPrefix(message, "Command failed") {
		class = evals.Classify(message)
	}
	class = cmp.Or(class, trials.Crash)
	// A trial in several steps keeps its agent's times in them.
	started := t.Execution != nil || len(t.Steps) > 0 || t.Usage.Input.Known
	switch {
	case t.Setup != nil && !started && !class.Infrastructure() && !strings.HasPrefix(string(t.Exception.Type), "AgentTimeout"):
		return trials.Setup
	case started && class == trials.Setup: // the agent may have broken its own environment
		return trials.Crash
	}
	return class
}
