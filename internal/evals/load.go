package evals

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"evolve/contracts"
	"evolve/contracts/fault"
)

// Options say how to read a source. The zero value is right for most.
type Options struct {
	From           string   // the format, if it is not to be recognised from the content
	Scorer         string   // which score, where a row has several: NAME or NAME.KEY
	Model, Runtime string   // for rows that name none
	Columns        []string // the columns that filters will ask for

	Stdin    io.Reader         // what the path "-" reads
	Progress func(bytes int64) // told of all that is read; may be nil
}

// A Set is the rows of some files and folders, all of one format.
type Set struct {
	Name     string // of the source, for messages
	Format   string
	Warnings []string

	sheets []*sheet
	opt    Options
}

// Load reads files and folders of results. Several are the repeats of one
// another. Zero rows is an error.
func Load(ctx context.Context, paths []string, opt Options) (*Set, error) {
	if opt.From = keyword(opt.From); opt.From != "" && !slices.Contains(Formats(), opt.From) {
		return nil, fault.Refuse("usage", "--from takes one of %s", list(Formats()))
	}
	if len(paths) == 0 {
		return nil, fault.Refuse("usage", "a file or folder of results is needed")
	}
	opt.Model, opt.Runtime = Slug("model", opt.Model), Slug("runtime", opt.Runtime)
	opt.Columns = slices.DeleteFunc(slices.Clone(opt.Columns), func(c string) bool { return slices.Contains(everyFormat, c) })
	l := &loader{ctx: ctx, Set: &Set{Name: paths[0], opt: opt}}
	if len(paths) > 1 {
		l.Name = fmt.Sprintf("%s and %d more", paths[0], len(paths)-1)
	}
	for _, path := range paths {
		read := l.file
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			read = l.folder
		}
		if err := read(path); err != nil {
			return nil, err
		}
	}
	return l.Set, l.dropCopies()
}

// A loader fills a Set.
type loader struct {
	*Set
	ctx context.Context
}

// keep finishes a sheet and adds it to the Set.
func (l *loader) keep(s *sheet) error {
	if err := s.finish(); err != nil {
		return err
	}
	if l.opt.Scorer != "" && !s.scoreChosen {
		_, err := s.chooseScore(l.opt.Scorer, nil)
		return err
	}
	if l.Format != "" && l.Format != s.format {
		return fault.Refuse("mixed-formats", "is %s, but %s is %s", s.format, l.sheets[0].path, l.Format).At(s.path, 0).
			WithHint("name the files of one tool; in a folder, --from %s keeps only that tool's", l.Format)
	}
	l.Format, l.sheets, l.Warnings = s.format, append(l.sheets, s), append(l.Warnings, s.warnings...)
	return nil
}

// dropCopies leaves out the rows that an earlier source has already given, so
// that a copy of a file is not one more repeat.
func (l *loader) dropCopies() error {
	sources := map[string]int{}
	for _, s := range l.sheets {
		runs := map[string]bool{}
		for _, set := range s.settings {
			runs[set.run] = true
		}
		for run := range runs {
			sources[run]++
		}
	}
	first := map[contracts.Digest]*record{}
	for n, s := range l.sheets {
		if slices.ContainsFunc(s.settings, func(set setting) bool { return sources[set.run] > 1 }) {
			if err := l.dropCopiesFrom(n, first); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *loader) dropCopiesFrom(n int, first map[contracts.Digest]*record) error {
	s := l.sheets[n]
	var fresh []record
	for at, row := range l.placed(n, n+1) {
		r, id := &s.records[at.record], row.ID()
		switch earlier, ok := first[id]; {
		case !ok:
			first[id], fresh = r, append(fresh, *r)
		case earlier.part != r.part || earlier.whole != r.whole:
			return fault.Refuse("duplicate-row", "has the same run, case, arm and repeat as a row of an earlier file, and another score").
				At(row.File, row.Line).WithHint("name only the file that is right, or give each run its own id")
		}
	}
	if copies := len(s.records) - len(fresh); copies > 0 {
		advice := ""
		if s.format == "table" {
			advice = "; if it is another run with the same results, say so in a run column"
		}
		l.Warnings = append(l.Warnings, fmt.Sprintf("%s: left out %d of its rows, which an earlier file also has%s", s.path, copies, advice))
	}
	s.records = fresh
	return nil
}

// Formats lists the names that Options.From takes.
func Formats() (names []string) {
	for _, f := range formats() {
		if f.advice == "" {
			names = append(names, f.name)
		}
	}
	slices.SortFunc(names, strings.Compare)
	return slices.Compact(names)
}
