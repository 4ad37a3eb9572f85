package lineage

import (
	"cmp"
	"slices"
	"time"

	"evolve/contracts"
	"evolve/contracts/skill"
	"evolve/internal/state"
	"evolve/trials"
)

// An Accepted is a version whose acceptance stands.
type Accepted struct {
	Digest      contracts.Digest `json:"skill_sha256"`
	Commit      string           `json:"commit,omitzero"`
	RunID       string           `json:"run_id"`
	CandidateID string           `json:"candidate_id"`
	Entry       int64            `json:"entry"` // of the decision
	Time        time.Time        `json:"time"`
}

// Current returns the version of a skill that was accepted last, of those that
// nothing has overturned, or nil if there is none.
func Current(st *state.State, name string) *Accepted {
	accepted := slices.DeleteFunc(candidatesOf(st, name), func(c state.Candidate) bool {
		return c.Latest.Outcome.Verdict != trials.ShadowAccepted || c.Upgrade != trials.Upgrade{}
	})
	slices.SortFunc(accepted, func(a, b state.Candidate) int { return cmp.Compare(b.Latest.Seq, a.Latest.Seq) })
	for _, c := range accepted {
		if StandingOf(st, c.Digest).Accepted {
			return &Accepted{
				Digest: c.Digest, Commit: st.LeadingPlan(c).Commits.Candidate,
				RunID: c.Run.Run, CandidateID: c.ID, Entry: c.Latest.Seq, Time: c.Latest.Time,
			}
		}
	}
	return nil
}

// candidatesOf returns a skill's candidates, in any run, oldest first.
func candidatesOf(st *state.State, name string) (all []state.Candidate) {
	for _, run := range st.RunsOf(name) {
		all = append(all, st.Candidates(run)...)
	}
	slices.SortFunc(all, func(a, b state.Candidate) int { return cmp.Compare(a.Stamp.Seq, b.Stamp.Seq) })
	return all
}

// Skills names those that the ledger has a run about.
func Skills(st *state.State) (names []string) {
	for _, run := range st.Runs() {
		names = append(names, run.Contract.Skill)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// A Folder says where one exact folder stands among the versions of its skill.
type Folder struct {
	Standing
	Skill      string    `json:"target_skill"`
	SkillKnown bool      `json:"skill_known"`
	BaselineOf string    `json:"baseline_of,omitzero"` // the latest run that it is the baseline of
	IsCurrent  bool      `json:"is_current"`
	Current    *Accepted `json:"current"`
	// Converted is the folder's own digest, if it is the version that Standing is about only but for its line ends.
	Converted contracts.Digest `json:"converted_sha256,omitzero"`
}

// VersionOf returns the digest by which the ledger knows a folder. That is its own, unless
// the ledger has only the same files with other line ends, as after a checkout on Windows.
func VersionOf(st *state.State, id skill.Identity) contracts.Digest {
	return cmp.Or(KnownVersionOf(st, id), id.Digest)
}

// KnownVersionOf is VersionOf, or "" if the ledger does not know the folder.
func KnownVersionOf(st *state.State, id skill.Identity) contracts.Digest {
	runs := st.Runs()
	for _, digest := range id.Checkouts() {
		isBaseline := slices.ContainsFunc(runs, func(run state.Run) bool { return run.Contract.Baseline == digest })
		if digest != "" && (isBaseline || len(st.CandidatesWith(digest)) > 0) {
			return digest
		}
	}
	return ""
}

// SkillOf finds a folder's skill by its content, or else by its name.
func SkillOf(st *state.State, id skill.Identity) string {
	id.Digest = VersionOf(st, id)
	var byContent, byDeclaredName string
	for _, run := range st.Runs() {
		if id.Digest != "" && id.Digest == run.Contract.Baseline {
			byContent = run.Contract.Skill
		}
		if id.Name != "" && id.Name == run.Contract.DeclaredName {
			byDeclaredName = run.Contract.Skill
		}
	}
	for _, c := range st.CandidatesWith(id.Digest) {
		byContent = c.Skill
	}
	if len(st.RunsOf(id.Name)) > 0 {
		byDeclaredName = ""
	}
	return cmp.Or(byContent, byDeclaredName, id.Name)
}

// Place says where a folder stands.
func Place(st *state.State, id skill.Identity) *Folder {
	version := VersionOf(st, id)
	f := &Folder{Standing: *StandingOf(st, version), Skill: SkillOf(st, id)}
	if version != id.Digest {
		f.Converted = id.Digest
	}
	for _, run := range st.Runs() {
		if version == run.Contract.Baseline {
			f.BaselineOf = run.Run
		}
	}
	f.SkillKnown, f.Current = len(st.RunsOf(f.Skill)) > 0, Current(st, f.Skill)
	f.IsCurrent = f.Current != nil && f.Current.Digest == version
	return f
}
