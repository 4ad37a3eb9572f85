package packages

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"evolve/internal/lab/skilldir"
)

// target adds what name stands for, and reports whether that is anything.
func (a *Audit) target(name string, optional bool) bool {
	abs, err := filepath.Abs(name)
	base := filepath.Base(abs)
	if findType(func(t *Type) bool { return strings.EqualFold(t.File, base) }) != nil && !isDir(name) && isDir(filepath.Dir(name)) {
		return a.target(filepath.Dir(name), optional)
	}
	byFolder := findType(func(t *Type) bool { return t.Dir == filepath.Base(filepath.Dir(abs)) })
	byFile := findType(func(t *Type) bool { return skilldir.Holds(name, t.File) })
	info, statErr := os.Stat(name)
	switch {
	case cmp.Or(err, statErr) != nil:
		a.unusable(name, byFolder, cmp.Or(err, statErr))
	case !info.IsDir() && byFolder != nil && isFlatDefinition(base):
		a.unusable(name, byFolder, fmt.Errorf("it is a flat file, and a package is a folder with its %s", byFolder.File))
	case !info.IsDir():
		a.unusable(name, nil, errors.New("it is neither a package folder nor a definition file"))
	case byFile != nil:
		a.examine(name, cmp.Or(byFolder, byFile), true)
	case a.scan(name, base, byFolder != nil):
		a.isCatalog = true
	case optional:
		return false
	case byFolder != nil:
		a.examine(name, byFolder, true)
	default:
		a.unusable(name, nil, errors.New("it holds no definition file and no type folder, such as skills"))
	}
	return true
}

// scan adds the packages of a catalog, or of one type's folder, and reports
// whether dir is either. A package that has lost its definition may well hold
// an agents or rules folder of its own, so inside a type's folder only real
// packages make a catalog.
func (a *Audit) scan(dir, base string, suspect bool) (found bool) {
	for _, t := range Types {
		sub := filepath.Join(dir, t.Dir)
		if isDir(sub) && (!suspect || holdsPackages(sub, t)) {
			found = true
			a.scanType(sub, t)
		}
	}
	if t := findType(func(t *Type) bool { return t.Dir == base }); t != nil && !found {
		a.scanType(dir, t)
		return true
	}
	return found
}

func holdsPackages(dir string, t *Type) bool {
	entries, _ := os.ReadDir(dir) // what cannot be listed shows no packages
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return skilldir.Holds(filepath.Join(dir, e.Name()), t.File) })
}

func (a *Audit) scanType(dir string, t *Type) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		a.unusable(dir, t, err)
	}
	for _, e := range entries {
		name := filepath.Join(dir, e.Name())
		switch info, err := os.Stat(name); {
		case strings.HasPrefix(e.Name(), ".") || skilldir.Skipped(e.Name()):
		case err != nil:
			a.unusable(name, t, err)
		case info.IsDir():
			a.examine(name, t, false)
		case isFlatDefinition(e.Name()):
			a.leaveOut(name, t)
		}
	}
}

func isFlatDefinition(name string) bool {
	name = strings.ToLower(name)
	return slices.Contains([]string{".md", ".mdc", ".toml"}, filepath.Ext(name)) && name != "readme.md"
}

func (a *Audit) leaveOut(name string, t *Type) {
	abs, _ := filepath.Abs(name) // the caller has met any error already
	if !a.seen[abs] && (a.only == nil || slices.Contains(a.only, t)) {
		a.seen[abs] = true
		a.LeftOut = append(a.LeftOut, filepath.ToSlash(name))
	}
}

func isDir(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// admit returns a new entry in scope; nil if it is a repeat or of another type.
func (a *Audit) admit(dir string, t *Type) *Entry {
	abs, _ := filepath.Abs(dir) // the caller has met any error already
	if a.seen[abs] {
		return nil
	}
	a.seen[abs] = true
	e := &Entry{Path: filepath.ToSlash(dir), Name: filepath.Base(abs)}
	if t != nil {
		e.Type = t.Name
	}
	if t != nil && a.only != nil && !slices.Contains(a.only, t) {
		a.Excluded = append(a.Excluded, e.Path)
		return nil
	}
	a.Entries = append(a.Entries, e)
	return e
}

func (a *Audit) unusable(name string, t *Type, err error) {
	if e := a.admit(name, t); e != nil {
		e.skip(err, true)
	}
}

func (e *Entry) skip(err error, invalid bool) {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	e.NotRun, e.Invalid, e.Validators = err.Error(), invalid, validatorsNotRun(err.Error())
}

// examine makes the record of a package. A folder without its definition gets
// a failing record only if it was asked for by name, as report-v2 has it.
func (a *Audit) examine(dir string, t *Type, named bool) {
	e := a.admit(dir, t)
	if e == nil {
		return
	}
	p, err := skilldir.Open(dir)
	if err != nil {
		e.skip(err, true)
		return
	}
	switch f := p.File(t.File); {
	case f == nil && named:
		e.Record, e.Validators = newRecord(e.Name, t, nil), validatorsNotRun("no "+t.File)
	case f == nil:
		e.skip(fmt.Errorf("the folder lacks its definition, %s", t.File), false)
	case f.Content().Unread() != "":
		e.skip(fmt.Errorf("%s was not read: %s", t.File, f.Content().Unread()), true)
	default:
		e.Record, e.Validators = newRecord(e.Name, t, f.Content()), validate(p, t, f)
	}
}
