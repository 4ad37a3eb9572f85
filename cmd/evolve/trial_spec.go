package main

import (
	"cmp"
	"crypto/rand"
	"strings"

	"github.com/spf13/pflag"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/files"
	"evolve/internal/files/trialspec"
	"evolve/schemas"
	"evolve/trials/blind"
)

// specFlags are the two ways to give a trial's spec: a file, or folders.
type specFlags struct {
	file      string
	folders   trialspec.Folders
	trialID   string
	skill     string
	condition string
	proposers blind.Arms[string]
}

func (f *specFlags) register(flags *pflag.FlagSet) {
	flags.StringVar(&f.file, "spec", "", "the spec `file` (see: evolve schema trial-spec)")
	flags.StringVar(&f.folders.Prompts, "prompts", "", "instead of --spec: a `folder` with one prompt file for each case")
	flags.StringVar(&f.folders.Answers.Baseline, "baseline", "", "`folder` of the baseline's answers, named like the prompts")
	flags.StringVar(&f.folders.Answers.Candidate, "candidate", "", "`folder` of the candidate's answers")
	flags.StringVar(&f.proposers.Baseline, "baseline-proposer", "",
		"who made the baseline, as `ACTOR@LINEAGE` (default: who opened the run, else the candidate's proposer)")
	flags.StringVar(&f.proposers.Candidate, "candidate-proposer", "", "who made the candidate, as `ACTOR@LINEAGE`")
	flags.StringVar(&f.skill, "target-skill", "", "the skill's `name`")
	flags.StringVar(&f.folders.Expected, "expected", "", "`folder` of each case's expected behaviour")
	flags.StringVar(&f.folders.Expect, "expect", "", "`text` of the expected behaviour, for cases without a file of it")
	flags.StringVar(&f.folders.Type, "case-type", "", "`type` of cases whose name does not start with one (default "+trialspec.DefaultType+")")
	flags.StringVar(&f.folders.Artifacts.Baseline, "baseline-artifacts", "", "`folder` of the files the baseline made; makes this an outcome trial")
	flags.StringVar(&f.folders.Artifacts.Candidate, "candidate-artifacts", "", "`folder` of the files the candidate made")
	flags.StringVar(&f.condition, "condition", "", "`SHA-256` of the conditions both arms ran under (default: of the prompts)")
	flags.StringVar(&f.trialID, "trial-id", "", "the trial's `id` (default: a random one)")
}

// read returns the spec. With folders, known supplies the skill and the
// proposers where the flags leave them out.
func (f specFlags) read(known blind.Spec) (*blind.Spec, error) {
	switch {
	case f.file != "" && f != specFlags{file: f.file}:
		return nil, cli.Usage("--spec holds the whole trial, and cannot be combined with the flags that build one from folders")
	case f.file != "":
		return files.Parse(f.file, blind.MaxSpecBytes, blind.ReadSpec)
	}
	spec, err := f.heading(known)
	if err != nil {
		return nil, err
	}
	if spec.Cases, err = f.folders.Cases(); err != nil {
		return nil, err
	}
	spec.Evened = true
	if spec.Condition == "" {
		spec.Condition = trialspec.Condition(spec.Cases)
	}
	return spec, nil
}

// newTrialID is random. An id made from the prompts would not tell two trials apart,
// and one made from the answers could give the arms away.
func newTrialID() string { return "trial-" + strings.ToLower(rand.Text()[:8]) }

// heading returns the spec without its cases.
func (f specFlags) heading(spec blind.Spec) (_ *blind.Spec, err error) {
	spec.TrialID, spec.Skill = cmp.Or(f.trialID, newTrialID()), cmp.Or(f.skill, spec.Skill)
	spec.OutcomeTrial = new(f.folders.Artifacts.Baseline != "")
	if spec.CandidateProposer, err = actorOr("--candidate-proposer", f.proposers.Candidate, spec.CandidateProposer); err != nil {
		return nil, err
	}
	if spec.BaselineProposer, err = actorOr("--baseline-proposer", f.proposers.Baseline, cmp.Or(spec.BaselineProposer, spec.CandidateProposer)); err != nil {
		return nil, err
	}
	var isDigest bool
	spec.Condition, isDigest = contracts.ParseDigest(f.condition)
	switch {
	case !schemas.Plain(spec.Skill) || !schemas.Plain(spec.TrialID):
		return nil, cli.Usage("--target-skill and --trial-id take a name of up to 64 letters, digits and . _ -")
	case f.condition != "" && !isDigest:
		return nil, cli.Usage("--condition takes a SHA-256 digest of 64 hex digits")
	}
	return &spec, nil
}

// actorOr reads the value of an optional actor flag.
func actorOr(flag, value string, otherwise contracts.Actor) (contracts.Actor, error) {
	if value == "" {
		return otherwise, nil
	}
	actor, err := contracts.ParseActor(value)
	if err != nil {
		return actor, fault.From(err).In(flag)
	}
	return actor, nil
}

// readReviewers reads the values of a flag that lists actors.
func readReviewers(flag string, values []string) (reviewers blind.Reviewers, err error) {
	for _, value := range values {
		actor, err := contracts.ParseActor(value)
		if err != nil {
			return nil, fault.From(err).In(flag)
		}
		reviewers = append(reviewers, actor)
	}
	return reviewers, nil
}
