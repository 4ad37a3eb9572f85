// Package graders decides a case's checks for one run: the exact ones by itself,
// and those in words by asking a Judge. Nothing here is told the run's arm.
package graders

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"
	"time"

	"evolve/contracts"
	"evolve/internal/files"
	"evolve/internal/lab/run/proc"
	"evolve/internal/lab/run/proc/complaint"
	"evolve/internal/lab/run/suites"
	"evolve/trials"
)

// A Verdict is how one run fared on one check.
type Verdict struct {
	Check   string           `json:"check"`
	Digest  contracts.Digest `json:"check_sha256"`
	Passed  bool             `json:"passed"`
	Why     string           `json:"why,omitzero"`
	Markers *suites.Grade    `json:"markers,omitzero"` // of a scenario
}

// NewVerdict returns the verdict on a check.
func NewVerdict(check suites.Check, passed bool, why string) Verdict {
	return Verdict{Check: check.Text, Digest: check.Digest(), Passed: passed, Why: why}
}

// A Failure is the error for a run that could not be graded.
type Failure struct {
	Class  trials.ErrorClass
	Detail string
}

func (f *Failure) Error() string { return f.Detail }

// An Attempt is a finished run, as the exact checks need it.
type Attempt struct {
	Reply   string
	Opened  bool
	Work    string   // its work folder
	Env     []string // for the commands that checks run there,
	Timeout time.Duration
}

// Exact decides the checks of a case that need no judge.
func Exact(ctx context.Context, c *suites.Case, a Attempt) (verdicts []Verdict, err error) {
	for _, check := range c.Checks {
		var v Verdict
		switch check.Kind {
		case suites.Words:
			continue
		case suites.Markers:
			v, err = a.marked(check, c.Scenario)
		case suites.Opened:
			v = NewVerdict(check, a.Opened != check.Negated, "")
		case suites.Matches:
			v, err = a.matches(check)
		case suites.Exists:
			v = a.exists(check)
		case suites.Command:
			v, err = a.runs(ctx, check)
		}
		if err != nil {
			return nil, err
		}
		verdicts = append(verdicts, v)
	}
	return verdicts, nil
}

// ungraded is for a pattern that gave up. The reply is part of the cause, so it is no excuse.
func ungraded(err error) error { return &Failure{trials.Ungraded, err.Error()} }

func (a Attempt) marked(check suites.Check, s *suites.Scenario) (Verdict, error) {
	grade, err := s.Grade(a.Reply)
	if err != nil {
		return Verdict{}, ungraded(err)
	}
	v := NewVerdict(check, grade.Compliant, "")
	v.Markers = &grade
	switch {
	case len(grade.ViolationHits) > 0:
		v.Why = "matches the violation marker " + strings.Join(grade.ViolationHits, ", ")
	case !grade.Compliant:
		v.Why = "matches no compliance marker"
	}
	return v, nil
}

func (a Attempt) matches(check suites.Check) (Verdict, error) {
	texts := []string{a.Reply}
	if check.Path != "" {
		texts = a.read(check.Path)
	}
	if len(texts) == 0 {
		return NewVerdict(check, false, "there is no such file"), nil
	}
	found := false
	for _, text := range texts {
		match, err := check.Pattern.Match(suites.Fold(text))
		if err != nil {
			return Verdict{}, ungraded(err)
		}
		found = found || match
	}
	return NewVerdict(check, found != check.Negated, ""), nil
}

func (a Attempt) exists(check suites.Check) Verdict {
	found := false
	a.each(check.Path, func(*os.Root, string, fs.FileInfo) { found = true })
	return NewVerdict(check, found != check.Negated, "")
}

// read returns the text of the files that match a glob, as far as the limit allows.
func (a Attempt) read(glob string) (texts []string) {
	room := int64(maxKeptBytes)
	a.each(glob, func(work *os.Root, name string, info fs.FileInfo) {
		if !info.Mode().IsRegular() || info.Size() > room {
			return
		}
		room -= info.Size()
		data, readErr := work.ReadFile(name)
		text, decodeErr := files.Decode(data)
		if errors.Join(readErr, decodeErr) == nil {
			texts = append(texts, string(text))
		}
	})
	return texts
}

// each visits what matches a glob in the work folder, and follows no link out of
// it. What the agent made unreadable is not there.
func (a Attempt) each(glob string, visit func(work *os.Root, name string, info fs.FileInfo)) {
	work, err := os.OpenRoot(a.Work)
	if err != nil {
		return
	}
	defer work.Close()
	names, _ := fs.Glob(work.FS(), glob) // the suite's reader has checked its syntax
	for _, name := range names {
		if info, err := work.Stat(name); err == nil {
			visit(work, name, info)
		}
	}
}

func (a Attempt) runs(ctx context.Context, check suites.Check) (Verdict, error) {
	result, err := proc.Run(ctx, proc.Command{
		Args: proc.Shell(check.Command), Dir: a.Work, Env: a.Env,
		Stdin: []byte(a.Reply), Timeout: a.Timeout, MaxOutput: maxKeptBytes,
	})
	if err != nil {
		return Verdict{}, err
	}
	passed := result.Ending == proc.Exited && (result.ExitCode == check.Status) != check.Negated
	if passed {
		return NewVerdict(check, true, ""), nil
	}
	return NewVerdict(check, false, "the command "+complaint.Of(result)), nil
}
