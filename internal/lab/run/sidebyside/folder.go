// Package sidebyside writes the folder of `try --out`: the finding, and each pair's
// replies, files and gradings next to each other. Unlike the ledger, it holds text.
package sidebyside

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"evolve/contracts/skill"
	"evolve/internal/files"
	"evolve/internal/files/trialspec"
	"evolve/internal/lab/run"
	"evolve/internal/lab/run/graders"
	"evolve/internal/lab/run/try"
	"evolve/internal/report"
	"evolve/internal/text/plain"
)

// Index is the page to open first.
const Index = "index.html"

// The other entries of the folder.
const (
	findingPage = "finding.html"
	findingText = "finding.md"
	runsFile    = trialspec.RunsFile
	filesFolder = trialspec.FilesFolder
	trialFolder = trialspec.ReportFolder
	batchFolder = "batches"
)

var entries = []string{Index, findingPage, findingText, runsFile, filesFolder, trialFolder, batchFolder}

// trialFiles matches what a blind trial of the report adds to its folder.
var trialFiles = []string{"*" + trialspec.PacketSuffix, "*" + trialspec.SealedSuffix, "*" + trialspec.PageSuffix}

// Paths returns what Write writes in dir.
func Paths(dir string) (paths []string) {
	for _, name := range entries {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}

// Check refuses, before any run is paid for, a folder that Write would refuse:
// one in a skill, or one that has entries of our names that are not ours.
func Check(dir string) error {
	if err := skill.CheckOutside(dir); err != nil {
		return err
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return files.ErrOccupied(dir, "a folder")
	}
	if index, err := os.Open(filepath.Join(dir, Index)); err == nil {
		defer index.Close()
		if report.IsSaved(index) {
			return nil
		}
	}
	for _, name := range entries {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return files.ErrOccupied(filepath.Join(dir, name), "part of an earlier report")
		}
	}
	return nil
}

// Write writes the report of a test in dir, in place of an earlier one.
func Write(dir string, t *try.Test, r try.Summary) error {
	if err := Check(dir); err != nil {
		return err
	}
	if err := makeIgnored(dir); err != nil {
		return err
	}
	cases, finding := t.Runs(r.Assessment), t.Explain(r).Document()
	page := newPage(t, r, cases)
	// The index comes first: it is what marks the rest as ours.
	err := files.ReplaceFile(filepath.Join(dir, Index), 0o600, page.write)
	for _, name := range entries[1:] {
		err = errors.Join(err, os.RemoveAll(filepath.Join(dir, name)))
	}
	err = errors.Join(err, write(dir, findingPage, finding.HTML()), write(dir, findingText, finding.Markdown()))
	if t.Command != "" {
		return errors.Join(err, graders.CopyBlanked(t.BatchesDir(), filepath.Join(dir, batchFolder), plain.Redact))
	}
	return errors.Join(err, writeRuns(dir, t, cases), writeTrial(filepath.Join(dir, trialFolder), t, cases))
}

// makeIgnored makes dir, and has git pass over the report in it. Otherwise `git add -A`
// would publish the replies, and the secret half of any trial sealed there.
func makeIgnored(dir string) error {
	const everything = "*"
	if held, _ := os.ReadDir(dir); len(held) == 0 {
		return write(dir, ".gitignore", everything+"\n")
	}
	var ours []string // what else it holds may be the user's own
	for _, name := range slices.Concat(entries, trialFiles) {
		ours = append(ours, "/"+name)
	}
	return files.AddLines(filepath.Join(dir, ".gitignore"), ours, everything)
}

func write(dir, name, text string) error {
	path := filepath.Join(dir, name)
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
}

// filesOf returns where in the folder a run's files are, with slashes.
func filesOf(c try.CaseRuns, o run.Record) string {
	return fmt.Sprintf("%s/%s/%d-%s", filesFolder, c.StoredID(), o.Repeat, o.Arm)
}

// A row is a run with its score, which makes the runs a table that evolve reads.
type row struct {
	run.Record
	Score *float64 `json:"score"`
}

func rowOf(record run.Record) row {
	r := row{Record: record}
	if score, scored := record.Score(); scored {
		r.Score = new(score.Float())
	}
	return r
}

func writeRuns(dir string, t *try.Test, cases []try.CaseRuns) error {
	var lines bytes.Buffer
	for _, c := range cases {
		for _, o := range try.Records(c) {
			err := files.WriteJSON(&lines, rowOf(o))
			if _, missing := os.Stat(t.FilesOf(o)); missing == nil {
				err = errors.Join(err, os.CopyFS(filepath.Join(dir, filepath.FromSlash(filesOf(c, o))), os.DirFS(t.FilesOf(o))))
			}
			if err != nil {
				return err
			}
		}
	}
	return write(dir, runsFile, lines.String())
}
