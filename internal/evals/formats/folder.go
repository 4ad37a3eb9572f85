package formats

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
	"evolve/internal/files/stream"
	"evolve/internal/files/trialspec"
	"evolve/internal/text/plain"
)

// MayHoldResults reports whether a file in a folder is named like results.
func MayHoldResults(name string) bool {
	return slices.Contains([]string{".json", ".jsonl", ".ndjson", ".eval", ".xml", ".csv", ".tsv", ".zst"}, filepath.Ext(name))
}

// A folder is one that the user named, as it is being read.
type folder struct {
	*loader
	dir   string
	files []string // not yet accounted for
	why   error    // why the first file that looked like results was none

	hasIteration bool // of skill-creator's, so any other summary of it says the same again
}

func (f *folder) warn(format string, args ...any) {
	f.Warnings = append(f.Warnings, f.dir+": "+fmt.Sprintf(format, args...))
}

// severalThings is the refusal for a folder whose results must not be pooled.
func severalThings(dir, things string, choices []string) error {
	return fault.Refuse("several-sources", "holds the results of %d %s: %s", len(choices), things, evals.Choices(choices)).At(dir, 0).
		WithHint("point at one of them, such as %s", plain.Quote(choices[0]))
}

// folder reads all the results under dir. Tools that spread one run over many
// files claim theirs first, so that what an agent left among them is not read.
func (l *loader) folder(dir string) error {
	found, err := stream.Walk(l.ctx, dir, MayHoldResults)
	if err != nil {
		return err
	}
	f, before := &folder{loader: l, dir: dir}, len(l.sheets)
	for _, file := range found {
		f.files = append(f.files, file.Path)
	}
	for _, read := range []func() error{f.labReports, f.harborJobs, f.terminalBenchRuns, f.workspace, f.looseFiles} {
		if err := read(); err != nil {
			return err
		}
	}
	if len(l.sheets) == before {
		none := fault.Refuse("no-results", "holds no results that evolve reads (%s)", cmp.Or(l.opt.From, evals.Choices(Names())))
		return cmp.Or[error](f.why, none.At(dir, 0).WithHint("%s", tableHint))
	}
	if err := f.oneSkill(l.sheets[before:]); err != nil {
		return err
	}
	l.sheets = append(l.sheets[:before], f.arrange(l.sheets[before:])...)
	return nil
}

// oneSkill refuses sheets that say that they are about different skills.
func (f *folder) oneSkill(sheets []*sheet) error {
	first := map[string]string{}
	for _, s := range sheets {
		if s.skill != "" {
			first[s.skill] = cmp.Or(first[s.skill], s.Path)
		}
	}
	if len(first) > 1 {
		return severalThings(f.dir, "skills", slices.Sorted(maps.Values(first)))
	}
	return nil
}

func (f *folder) wants(format string) bool { return f.opt.From == "" || f.opt.From == format }

// named returns the files left that have the name, each before those in folders below it.
func (f *folder) named(name string) []string {
	paths := slices.DeleteFunc(slices.Clone(f.files), func(path string) bool { return filepath.Base(path) != name })
	depth := func(path string) int { return strings.Count(path, string(filepath.Separator)) }
	slices.SortStableFunc(paths, func(a, b string) int { return depth(a) - depth(b) })
	return paths
}

// claim accounts for all the files under some folders.
func (f *folder) claim(dirs map[string]bool) {
	f.files = slices.DeleteFunc(f.files, func(path string) bool { return under(path, dirs) })
}

func under(path string, dirs map[string]bool) bool {
	for parent := filepath.Dir(path); len(dirs) > 0 && parent != path; path, parent = parent, filepath.Dir(parent) {
		if dirs[parent] {
			return true
		}
	}
	return false
}

// labReports passes over what agents were given, and what they wrote, in a report of the lab.
func (f *folder) labReports() error {
	passed := map[string]bool{}
	for _, runs := range f.named(trialspec.RunsFile) {
		trial, written := filepath.Join(filepath.Dir(runs), trialspec.ReportFolder), filepath.Join(filepath.Dir(runs), trialspec.FilesFolder)
		if slices.Contains(f.files, filepath.Join(trial, trialspec.AboutFile)) {
			passed[trial], passed[written] = true, true
		}
	}
	f.claim(passed)
	return nil
}

// In a folder of up to fewFiles and no results, the first is taken to be meant as results.
const fewFiles = 10

// looseFiles reads the files that each hold a run.
func (f *folder) looseFiles() error {
	var unread []string
	for _, path := range f.files {
		err := f.open(path, func(in input) error {
			if in.format != nil && (in.partOfFolder || f.hasIteration && in.name == "skill-creator") {
				in.format = nil
			}
			if in.format != nil && (in.advice != "" || f.wants(in.name)) {
				return f.read(in)
			}
			if in.format == nil && f.opt.From == "" {
				unread = append(unread, path)
				if why := in.unknown(); fault.Is(why, "unknown-column") || len(f.files) <= fewFiles {
					f.why = cmp.Or(f.why, why)
				}
			}
			return nil
		})
		switch {
		case fault.Is(err, "no-results"), fault.Is(err, "unknown-format"):
			unread = append(unread, path)
			fallthrough
		case fault.Is(err, "transcript"):
			f.why = cmp.Or(f.why, err)
		case err != nil:
			return err
		}
	}
	if len(unread) > 0 {
		f.warn("found no results in %d of its files; `evolve results FILE` says why: %s", len(unread), strings.Join(unread[:min(len(unread), 3)], ", "))
	}
	return nil
}

// arrange says how the runs in one folder stand to each other. A run that was
// retried gives way to the retry; one in a folder or file named like an arm is
// that arm; the rest are repeats.
func (f *folder) arrange(sheets []*sheet) (kept []*sheet) {
	finished, seen, repeats := map[string]bool{}, map[[2]string]bool{}, false
	for _, s := range sheets {
		finished[s.attemptAt] = finished[s.attemptAt] || !s.unfinished
	}
	for _, s := range sheets {
		if s.unfinished && s.attemptAt != "" && finished[s.attemptAt] {
			f.Warnings = append(f.Warnings, s.Path+": left out, since its retry finished")
			continue
		}
		below, _ := filepath.Rel(f.dir, s.Path) // on failure there is no name to find
		for part := range strings.SplitSeq(below, string(filepath.Separator)) {
			if name := strings.TrimSuffix(part, filepath.Ext(part)); evals.RoleOf(name) != "" {
				s.ArmName = scalar.Keyword(name)
			}
		}
		for i := range s.Settings {
			s.Settings[i].Source = scalar.Keyword(strings.Split(filepath.ToSlash(below), "/")[0])
		}
		for i := range min(s.Cases(), 1000) {
			key := [2]string{cmp.Or(s.Settings[0].Arm, s.ArmName), s.CaseID(i)}
			repeats = repeats || seen[key]
			seen[key] = true
		}
		kept = append(kept, s)
	}
	if repeats {
		f.warn("holds several runs of the same cases, read as repeats; if the skill changed between them, name the runs you mean")
	}
	return kept
}
