// Package formats reads what eval tools write, and hands each run to package
// evals. Start at Load. Each format has a file of its own and a line in formats.go.
package formats

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
)

// Options say how to read a source. The zero value is right for most.
type Options struct {
	From           string   // the format, if it is not to be recognised from the content
	Scorer         string   // which score, where a row has several: NAME or NAME.KEY
	Model, Runtime string   // for rows that name none
	Columns        []string // the columns that filters will ask for
	OwnNames       OwnNames
	Scale          evals.Scale

	Stdin    io.Reader         // what the path "-" reads
	Progress func(bytes int64) // told of all that is read; may be nil
}

// Load reads files and folders of results. Several are the repeats of one
// another. Zero rows is an error.
func Load(ctx context.Context, paths []string, opt Options) (*evals.Set, error) {
	if opt.From = scalar.Keyword(opt.From); opt.From != "" && !slices.Contains(Names(), opt.From) {
		return nil, fault.Refuse("usage", "--from takes one of %s", evals.Choices(Names()))
	}
	if len(paths) == 0 {
		return nil, fault.Refuse("usage", "a file or folder of results is needed")
	}
	opt.Columns = slices.DeleteFunc(slices.Clone(opt.Columns), evals.CommonColumn)
	l := &loader{ctx: ctx, opt: opt}
	for _, path := range paths {
		read := l.file
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			read = l.folder
		}
		if err := read(path); err != nil {
			return nil, err
		}
	}
	return l.set(paths)
}

// A loader gathers the sheets of a Set.
type loader struct {
	ctx context.Context
	opt Options

	Format   string
	Warnings []string
	sheets   []*sheet
}

// set joins the sheets that were read from paths.
func (l *loader) set(paths []string) (*evals.Set, error) {
	name := paths[0]
	if len(paths) > 1 {
		name = fmt.Sprintf("%s and %d more", paths[0], len(paths)-1)
	}
	var sheets []*evals.Sheet
	for _, s := range l.sheets {
		sheets = append(sheets, s.Sheet)
	}
	set, err := evals.NewSet(name, sheets, evals.Given{Model: l.opt.Model, Runtime: l.opt.Runtime, Columns: l.opt.Columns})
	if err != nil {
		return nil, err
	}
	for _, s := range l.sheets {
		if s.skill != "" && !slices.Contains(set.Skills, s.skill) {
			set.Skills = append(set.Skills, s.skill)
		}
	}
	set.Warnings = append(l.Warnings, set.Warnings...)
	return set, nil
}

// keep finishes a sheet and adds it to the Set.
func (l *loader) keep(s *sheet) error {
	if err := s.Finish(); err != nil {
		return err
	}
	if l.opt.Scorer != "" && !s.scoreChosen {
		if _, err := s.chooseScore(l.opt.Scorer); err != nil {
			return err
		}
	}
	if len(l.opt.OwnNames.of) > 0 && s.Format != "table" {
		return fault.Refuse("usage", "is read as %s, which has no columns to name", s.Format).At(s.Path, 0).
			WithHint("leave out --column, or add --from table")
	}
	if l.Format != "" && l.Format != s.Format {
		return fault.Refuse("mixed-formats", "is %s, but %s is %s", s.Format, l.sheets[0].Path, l.Format).At(s.Path, 0).
			WithHint("name the files of one tool; in a folder, --from %s keeps only that tool's", l.Format)
	}
	l.Format = s.Format
	l.sheets = append(l.sheets, s)
	l.Warnings = append(l.Warnings, s.Warnings...)
	return nil
}

// Names lists the names that Options.From takes.
func Names() (names []string) {
	for _, f := range formats() {
		if f.advice == "" {
			names = append(names, f.name)
		}
	}
	slices.SortFunc(names, strings.Compare)
	return slices.Compact(names)
}
