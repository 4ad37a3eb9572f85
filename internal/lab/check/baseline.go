package check

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evolve/contracts/fault"
	"evolve/internal/files"
	"evolve/internal/lab/check/manifest"
	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir"
	"evolve/internal/text/lazy"
)

const maxBaselineBytes = 64 << 20

// A Baseline is the findings that a repository already has, as an earlier
// `check --json` printed them.
type Baseline struct {
	file  string
	known map[identity]int // how many there were
}

// An identity tells findings apart in a way that survives edits around them.
type identity struct {
	rule    rules.ID
	file    string // absolute
	message string // without the figures that an edit moves, such as a line or a length
}

var quotedOrFigure = lazy.Regexp("\"[^\"]*\"|`[^`]*`| \\d+( such tokens?)?\\b")

func identify(dir string, rule rules.ID, p rules.Place) identity {
	message := quotedOrFigure().ReplaceAllStringFunc(p.Message, func(match string) string {
		if match[0] == ' ' {
			return ""
		}
		return match
	})
	return identity{rule, filepath.Join(dir, filepath.FromSlash(p.File)), message}
}

// A savedResult is the part of a Result that a baseline needs.
type savedResult struct {
	Path     string          `json:"path"`
	Findings []rules.Finding `json:"findings"`
}

// ReadBaseline reads the output of an earlier `check --json`. Its paths may
// start at the working folder, or at the folder that holds the file.
func ReadBaseline(name string) (*Baseline, error) {
	const hint = "make one, without --baseline: evolve-lab check --json > FILE"
	text, err := files.ReadFile(name, maxBaselineBytes)
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return nil, refusal.WithHint(hint)
	} else if err != nil {
		return nil, err
	}
	var saved []savedResult
	err = resultLimits.Check(text)
	if err == nil {
		err = json.Unmarshal(text, &saved, jsontext.AllowInvalidUTF8(true))
	}
	if err == nil && slices.ContainsFunc(saved, func(r savedResult) bool { return r.Path == "" }) {
		err = errors.New("an entry has no path")
	}
	if err != nil {
		return nil, fault.Refuse("baseline-invalid", "is not the output of check --json: %v", err).At(name, 0).WithHint(hint)
	}
	b := &Baseline{file: filepath.ToSlash(name), known: map[identity]int{}}
	for _, r := range saved {
		dir, err := folderOfSaved(r.Path, name)
		if err != nil {
			return nil, err
		}
		b.add(dir, r.Findings)
	}
	return b, nil
}

// folderOfSaved returns the absolute path of a result that was saved in the file baseline.
func folderOfSaved(path, baseline string) (string, error) {
	dir := filepath.FromSlash(path)
	isHere := skilldir.Holds(dir, skilldir.SkillFile) || manifest.In(dir)
	if !filepath.IsAbs(dir) && !isHere {
		dir = filepath.Join(filepath.Dir(baseline), dir)
	}
	return filepath.Abs(dir)
}

// add counts the findings of one result. Those of a manifest come again with
// every skill of its plugin, and are still the same ones.
func (b *Baseline) add(dir string, findings []rules.Finding) {
	counts := map[identity]int{}
	for _, f := range rules.Ungroup(findings) {
		counts[identify(dir, f.RuleID, f.Place)]++
	}
	for id, n := range counts {
		b.known[id] = max(b.known[id], n)
	}
}

// setAside moves the known findings out of r, whose folder is dir, and lists
// them as turned off. What was not checked is never known.
func (b *Baseline) setAside(r *Result, dir string) {
	met, hidden := map[identity]int{}, map[rules.ID]int{}
	r.setAside(func(f rules.Finding) bool {
		id := identify(dir, f.RuleID, f.Place)
		met[id]++
		isKnown := met[id] <= b.known[id] && f.RuleID.Rule().Gate != rules.IntegrityGate
		if isKnown {
			hidden[f.RuleID]++
		}
		return isKnown
	})
	for _, rule := range slices.Sorted(maps.Keys(hidden)) {
		r.Disabled = append(r.Disabled, Disabled{RuleID: rule, By: b.file, Findings: hidden[rule]})
	}
}
