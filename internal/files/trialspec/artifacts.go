package trialspec

import (
	"cmp"
	"path/filepath"
	"strings"

	"evolve/trials"
	"evolve/trials/blind"
)

// Artifacts are the paths of what the arms made, for each case in order.
type Artifacts []caseArtifacts

type caseArtifacts struct {
	id    string
	paths blind.Arms[string]
}

// FindArtifacts lists the artifacts of folders that Cases has read. There are none
// unless it is an outcome trial.
func (f Folders) FindArtifacts() (found Artifacts, err error) {
	if f.Artifacts.Baseline == "" {
		return nil, nil
	}
	prompts, err := list(f.Prompts, nil)
	if err != nil {
		return nil, err
	}
	baseline, err := list(f.Artifacts.Baseline, prompts)
	if err != nil {
		return nil, err
	}
	candidate, err := list(f.Artifacts.Candidate, prompts)
	for _, id := range prompts.ids() {
		found = append(found, caseArtifacts{id, blind.Arms[string]{Baseline: baseline[id], Candidate: candidate[id]}})
	}
	return found, err
}

// BlindNames returns the paths by the names under which a reviewer may see them:
// case-1.a.pdf goes with answer A of case-1. Extensions that differ between the
// arms are left off.
func (a Artifacts) BlindNames(sealed *blind.Sealed) map[string]string {
	named := map[string]string{}
	for _, c := range a {
		first, second := c.paths.Baseline, c.paths.Candidate
		if sealed.Mappings[c.id].A == trials.CandidateArm {
			first, second = second, first
		}
		ext := fileType(first)
		if ext != fileType(second) {
			ext = ""
		}
		named[c.id+".a"+ext], named[c.id+".b"+ext] = first, second
	}
	return named
}

// Tells lists the cases in which the arms made different types of file. The
// content may show that, whatever the name.
func (a Artifacts) Tells() (tells []blind.Tell) {
	for _, c := range a {
		if old, made := fileType(c.paths.Baseline), fileType(c.paths.Candidate); old != made {
			trait := "another type of artifact (" + cmp.Or(made, "no extension") + " against " + cmp.Or(old, "no extension") + ")"
			tells = append(tells, blind.Tell{CaseID: c.id, Arm: trials.CandidateArm, Trait: trait})
		}
	}
	return tells
}

// fileType is the extension that says how to open a file, such as .pdf or .tar.gz.
// Any before it, as in c1.old.pdf, could name the arm.
func fileType(path string) string {
	name := strings.ToLower(filepath.Base(path))
	ext := extension(name)
	if strings.HasSuffix(name, ".tar"+ext) {
		return ".tar" + ext
	}
	return ext
}
