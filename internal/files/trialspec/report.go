package trialspec

import (
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/files"
	"evolve/trials"
)

// How the names of a trial's files end, when they are written in a report's folder.
const (
	PacketSuffix = ".packet.json"
	SealedSuffix = ".sealed.json"
	PageSuffix   = ".review.html"
)

// The layout in which `evolve-lab try --out` leaves a trial's cases. Each arm's
// answers are in a folder of its name.
const (
	RunsFile       = "runs.jsonl" // beside the ReportFolder
	FilesFolder    = "files"      // beside it too: what the agents wrote
	ReportFolder   = "trial"
	PromptsFolder  = "prompts"
	ExpectedFolder = "expected"
	AboutFile      = "about.json"
)

// About says what the cases of a report are answers of.
type About struct {
	Skill    string          `json:"target_skill"`
	Proposer contracts.Actor `json:"candidate_proposer"`
}

// A Report is the folder that `evolve-lab try --out` wrote.
type Report struct {
	Dir string
	About
}

// OpenReport opens a report, given its folder or the one inside that has the cases.
func OpenReport(dir string) (Report, error) {
	if _, err := os.Stat(filepath.Join(dir, AboutFile)); err == nil {
		dir = filepath.Join(dir, "..")
	}
	path := filepath.Join(dir, ReportFolder, AboutFile)
	if _, err := os.Stat(path); err != nil {
		return Report{}, fault.Refuse("no-cases", "is not a report with replies in it").At(dir, 0).
			WithHint("`evolve-lab try --out DIR` writes one, except under --run; for folders of your own, give --prompts, --baseline and --candidate")
	}
	about, err := files.Parse(path, 1<<20, readAbout)
	if err != nil {
		return Report{}, err
	}
	return Report{dir, *about}, nil
}

func readAbout(text []byte) (*About, error) {
	about := new(About)
	if err := json.Unmarshal(text, about); err != nil {
		return nil, fault.Refuse("invalid-json", "%w", err).WithHint("write the report again: repeat `evolve-lab try --out DIR`, which runs nothing twice")
	}
	return about, nil
}

// Fill points f at the report's cases. An expected behaviour that f states is kept.
func (r Report) Fill(f *Folders) {
	in := func(name string) string { return filepath.Join(r.Dir, ReportFolder, name) }
	f.Prompts = in(PromptsFolder)
	f.Answers.Baseline, f.Answers.Candidate = in(string(trials.BaselineArm)), in(string(trials.CandidateArm))
	if _, err := os.Stat(in(ExpectedFolder)); err == nil && f.Expected == "" && f.Expect == "" {
		f.Expected = in(ExpectedFolder)
	}
}
