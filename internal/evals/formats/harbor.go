package formats

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"

	"evolve/contracts/fault"
	"evolve/internal/evals/scalar"
	"evolve/internal/files/stream"
)

// Harbor writes jobs/<job>/result.json, and jobs/<job>/<trial>/result.json for
// each run of each task.

// A harborResult is either kind of result.json.
type harborResult struct {
	harborTrial
	Total scalar.Amount `json:"n_total_trials"`
	Stats struct {
		Errors  scalar.Amount `json:"n_errors"`
		Errored scalar.Amount `json:"n_errored_trials"`
		Evals   map[string]struct {
			Rewards map[string]map[string][]stream.Present `json:"reward_stats"` // the trials, by key and value
		} `json:"evals"`
	} `json:"stats"`
}

type harborJob struct {
	*sheet
	summary harborResult
	runs    []*harborRun
}

// harborJobs reads each job in the folder.
func (f *folder) harborJobs() error {
	if !f.wants("harbor") {
		return nil
	}
	jobs, claimed, trialDirs := map[string]*harborJob{}, map[string]bool{}, map[string]bool{}
	jobAt := func(dir string) *harborJob {
		jobs[dir] = cmp.Or(jobs[dir], &harborJob{sheet: f.newSheet("harbor", dir)})
		return jobs[dir]
	}
	for _, path := range f.named("result.json") {
		r, dir := new(harborResult), filepath.Dir(path)
		if under(path, trialDirs) { // the agent's own file
			continue
		}
		err := decodeFile(path, r)
		switch {
		case f.ctx.Err() != nil:
			return f.ctx.Err()
		case r.Name == "" && !r.Total.Known: // some other tool's
		case err != nil:
			return err
		case r.Total.Known:
			jobAt(dir).summary, claimed[dir] = *r, true
		default:
			claimed[dir], trialDirs[dir] = true, true
			if err := jobAt(filepath.Dir(dir)).take(&r.harborTrial, path); err != nil {
				return err
			}
		}
	}
	f.claim(claimed)
	for _, dir := range slices.Sorted(maps.Keys(jobs)) {
		if err := f.harborJob(jobs[dir]); err != nil {
			return err
		}
	}
	return nil
}

func (f *folder) harborJob(job *harborJob) error {
	if len(job.runs) == 0 {
		if err := readSideFile(filepath.Join(job.Path, "result.json"), job.readOwnTrials); err != nil {
			return err
		}
	}
	err := job.addRuns(f.opt.Scorer)
	switch {
	case fault.Is(err, "no-results"):
		f.why, f.Warnings = cmp.Or(f.why, err), append(f.Warnings, err.Error())
		return nil
	case err != nil:
		return err
	}
	return f.keep(job.sheet)
}

// readOwnTrials reads those that some versions repeat in a job's result.
func (job *harborJob) readOwnTrials(j *stream.JSON) error {
	r := &job.summary
	fields := map[string]any{"id": &r.ID, "n_total_trials": &r.Total, "stats": &r.Stats}
	return job.document(j, fields, "trial_results", each(j, func(t *harborTrial, _ int) error { return job.take(t, "") }))
}

func readHarborJob(s *sheet, j *stream.JSON, opt *Options) error {
	job := harborJob{sheet: s}
	if err := job.readOwnTrials(j); err != nil {
		return err
	}
	return job.addRuns(opt.Scorer)
}

func readHarborTrials(s *sheet, j *stream.JSON, opt *Options) error {
	job := harborJob{sheet: s}
	if err := s.lines(j, each(j, func(t *harborTrial, _ int) error { return job.take(t, "") })); err != nil {
		return err
	}
	return job.addRuns(opt.Scorer)
}

// take holds a trial. file is its own, if it has one.
func (job *harborJob) take(t *harborTrial, file string) error {
	switch {
	case t.Task == "":
		return job.Refuse(0, "is missing").In("task_name").At(cmp.Or(file, job.Path), 0)
	case len(job.runs) == maxHeld:
		return tooManyRuns(job.Path)
	}
	for key := range t.Verifier.Rewards {
		job.sawScore(key)
	}
	run := t.run()
	run.File = file
	if file != "" {
		run.Checks = harborChecks(filepath.Dir(file))
	}
	job.runs = append(job.runs, run)
	return nil
}

func (job *harborJob) addRuns(scorer string) error {
	if len(job.runs) == 0 {
		return fault.Refuse("no-results", "is a Harbor job without its trials").At(job.Path, 0).
			WithHint("point at the job's folder, with a <trial>/result.json in it for each trial")
	}
	asked := scorer != ""
	if !asked && job.scorers["reward"] {
		scorer = "reward"
	}
	key, err := job.chooseScore(scorer)
	if err != nil {
		return err
	}
	for _, run := range job.runs {
		run.Raw = run.rewards[key] // even after an exception
		if asked || !run.Raw.Known {
			run.Checks = nil
		}
		if err := job.Add(new(run.Entry)); err != nil {
			return err
		}
	}
	job.Run = string(job.summary.ID)
	job.caution(key)
	return nil
}

func (job *harborJob) caution(rewardKey string) {
	var stated scalar.Amount
	for _, eval := range job.summary.Stats.Evals {
		for value, names := range eval.Rewards[rewardKey] {
			if reward, _ := scalar.ParseNumber(value); reward == 1 {
				stated.Value += float64(len(names))
			}
			stated.Known = true
		}
	}
	var full, missing, exceptions, silent int
	for _, run := range job.runs {
		switch {
		case !run.Raw.Known:
			missing++
		case run.Raw.Value == 1:
			full++
		case run.Raw.Value == 0 && run.Class == "" && !run.Tokens.Known && run.Model != "":
			silent++
		}
		if run.raised {
			exceptions++
		}
	}
	job.expect("trials", job.summary.Total, len(job.runs))
	job.expect("trials with an exception", job.summary.Stats.Errored.Or(job.summary.Stats.Errors), exceptions)
	job.expect("trials with a reward of 1", stated, full)
	if missing > 0 && job.summary.Total.Known {
		job.Warn("%d of its trials have no reward; the job's own mean counts them as 0, and here they are unscored", missing)
	}
	if silent > 0 {
		job.Warn("%d of its trials scored 0 and report no tokens; check that the agent ever got a reply", silent)
	}
}
