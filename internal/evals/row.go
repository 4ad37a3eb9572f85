// Package evals says what counts as evidence: the rows of eval results, their
// arms, and how two arms are paired. Prompts, replies and messages are dropped
// as a file is read.
//
// A reader in package formats adds an Entry to a Sheet for each run. Sheets make
// a Set, from which Set.One takes one arm and Pair two.
package evals

import (
	"fmt"
	"time"

	"evolve/contracts"
	"evolve/trials"
	"evolve/trials/stats"
)

// A Row is one run of one case. Label, Arm, File and the names of Checks are the user's own text,
// for display only. Every other field is safe to store.
type Row struct {
	Case       string           // as CaseID gives it; the same in every file, arm and repeat
	Label      string           // what the user's file calls the case
	CaseDigest contracts.Digest // of the case's content, where the format has it
	Content    Fingerprint      // of what the agent was given, under whatever name; zero if unknown
	Arm        string           // "" if the source names none
	Repeat     int              // as the source states it, else counted from 1 within the source
	Numbered   bool             // the source states it
	Phase      string           // "initial", "confirmation" or ""; only a plain table states one

	Score   stats.Ratio // from 0 to 1
	Scored  bool
	OutOf   int               // how many checks the score is a share of; 0 if unknown
	Checks  []Check           // where the source lists them; rows share these, so do not change them
	Verdict Verdict           // the tool's own, if it gives one beside the score
	Error   trials.ErrorClass // set on every unscored row; a scored row may have one too
	Symptom string

	Model, Runtime string // exact; "" if unknown
	Run            string // hex digest of the tool's run id, else of the source's rows
	Anonymous      bool   // it is the latter
	Time           time.Time
	Cached         bool
	Reply          Reply
	Skill          contracts.Digest

	Tokens, Cost, Seconds *float64 // nil if unknown

	File string
	Line int

	stated *Setting // nil in a row that was not read from a source
	twin   int      // tells apart rows that differ only in columns we do not know
}

// ID identifies the row by its run, arm, case and repeat as the source states
// them. No flag, file name or other file given alongside changes it.
func (r Row) ID() contracts.Digest {
	s := r.stated
	if s == nil {
		s = &Setting{Arm: r.Arm, Model: r.Model, Runtime: r.Runtime, Phase: r.Phase}
	}
	if s.RowID != "" {
		return contracts.Sum(fmt.Appendf(nil, "evolve/trial-row/v1\n%s\n%s\n%s", r.Run, r.Case, s.RowID))
	}
	return contracts.Sum(fmt.Appendf(nil, "evolve/row/v1\n%s\n%q\n%s\n%d.%d\n%q\n%q\n%s",
		r.Run, s.Arm, r.Case, r.Repeat, r.twin, s.Model, s.Runtime, s.Phase))
}

// Lost reports whether the run never reached its task. A lost run has no score.
func (r Row) Lost() bool { return !r.Scored && r.Error.Infrastructure() }

// Spend returns what the run cost.
func (r Row) Spend() trials.Spend {
	return trials.Spend{Tokens: r.Tokens, Cost: r.Cost, Seconds: r.Seconds}
}

// content returns what the source shows of the case, or the digest that it states in place of that.
func (r Row) content() Fingerprint {
	if r.Content == (Fingerprint{}) && r.CaseDigest != "" {
		return FingerprintOf(string(r.CaseDigest))
	}
	return r.Content
}

// Result returns the row as the decision rule pairs it.
func (r Row) Result() trials.Score {
	if !r.Scored {
		return trials.Score{Error: r.Error}
	}
	score := r.Score
	return trials.Score{Value: &score, Error: r.Error}
}
