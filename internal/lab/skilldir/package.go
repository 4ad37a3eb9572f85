// Package skilldir loads a skill, or any other package folder, for inspection.
//
// A package is other people's content. Loading writes nothing, reads a bounded
// amount, and never reads through a link that leaves the folder.
package skilldir

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"evolve/contracts/skill"

	"golang.org/x/text/unicode/norm"
)

// Limits of what is inspected. Past them a result is partial, and says so.
const (
	MaxFiles     = 20_000
	MaxFileBytes = 8 << 20
	MaxTextBytes = 128 << 20
)

// A Package is a folder as it was when opened. Its methods may be called
// concurrently. Paths inside it are relative and use forward slashes.
type Package struct {
	Dir     string  // as it was named
	Name    string  // of the folder
	Files   []*File // in path order
	TooMany bool    // Files stops at MaxFiles

	byPath map[string]*File // in NFC; nil for a folder
	texts  func() (read, unread []*File)
}

// Open lists the files under dir. Their content is read when first needed.
func Open(dir string) (*Package, error) { return OpenListed(dir, os.ReadDir) }

// OpenListed is Open for a caller that has already listed the folders.
func OpenListed(dir string, readDir func(string) ([]fs.DirEntry, error)) (*Package, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	p := &Package{Dir: dir, Name: filepath.Base(abs), byPath: map[string]*File{".": nil}}
	p.texts = sync.OnceValues(p.readTexts)
	return p, p.list(".", readDir)
}

// Skipped reports whether a folder or file is a tool's and not an author's.
func Skipped(name string) bool { return skill.Litter(name) || name == "node_modules" }

func (p *Package) list(dir string, readDir func(string) ([]fs.DirEntry, error)) error {
	entries, err := readDir(p.Path(dir))
	for _, entry := range entries {
		if Skipped(entry.Name()) {
			continue
		}
		if len(p.byPath) > MaxFiles {
			p.TooMany = true
			break
		}
		name := path.Join(dir, entry.Name())
		if !entry.IsDir() {
			p.add(p.newFile(name, entry.Type()))
			continue
		}
		p.byPath[norm.NFC.String(name)] = nil
		if err := p.list(name, readDir); err != nil {
			p.add(&File{Path: name, content: func() *Content { return unreadable(err) }})
		}
	}
	return err
}

func (p *Package) add(f *File) {
	p.Files = append(p.Files, f)
	p.byPath[norm.NFC.String(f.Path)] = f
}

// Path returns where on disk a path of the package lies.
func (p *Package) Path(name string) string { return filepath.Join(p.Dir, filepath.FromSlash(name)) }

// File returns the file at exactly this path, letter case included, or nil.
func (p *Package) File(name string) *File { return p.byPath[norm.NFC.String(name)] }

// Definition returns the top-level file of this name, else one that differs
// from it only in letter case, else nil.
func (p *Package) Definition(name string) *File {
	if f := p.File(name); f != nil {
		return f
	}
	if i := slices.IndexFunc(p.Files, func(f *File) bool { return strings.EqualFold(f.Path, name) }); i >= 0 {
		return p.Files[i]
	}
	return nil
}

// Leaves reports whether a clean relative path points out of its base.
func Leaves(name string) bool { return name == ".." || strings.HasPrefix(name, "../") }

// Exists reports whether a clean relative path names a file or folder. Inside
// the package letter case counts on every system, as it will for users on
// Linux. The path may lead out of the package: asking reads nothing.
func (p *Package) Exists(name string) bool {
	if f, listed := p.byPath[norm.NFC.String(name)]; listed {
		return f == nil || f.Link != Dangling
	}
	unlisted := p.TooMany || Leaves(name)
	for dir := name; dir != "." && dir != "/" && !unlisted; dir = path.Dir(dir) {
		unlisted = Skipped(path.Base(dir)) || p.File(dir) != nil
	}
	if !unlisted {
		return false
	}
	if Leaves(name) { // the system resolves ".." from where a linked folder really is
		name = p.Dir + string(filepath.Separator) + filepath.FromSlash(name)
	} else {
		name = p.Path(name)
	}
	_, err := os.Stat(name)
	return err == nil
}

// Texts returns the ordinary files, their content read, until MaxTextBytes of
// text is held; and those that were left unread after that.
func (p *Package) Texts() (read, unread []*File) { return p.texts() }

func (p *Package) readTexts() (read, unread []*File) {
	total := 0
	for _, f := range p.Files {
		switch {
		case f.Link != NotLink:
		case total > MaxTextBytes:
			unread = append(unread, f)
		default:
			total += len(f.Content().Text)
			read = append(read, f)
		}
	}
	return read, unread
}

// With returns a scratch copy of the package in which some files hold other
// bytes. The copy lives in memory, so links to neighbours still resolve and
// nothing on disk changes.
func (p *Package) With(changed map[string][]byte) *Package {
	scratch := &Package{Dir: p.Dir, Name: p.Name, TooMany: p.TooMany, byPath: maps.Clone(p.byPath)}
	scratch.texts = sync.OnceValues(scratch.readTexts)
	for _, f := range p.Files {
		if data, ok := changed[f.Path]; ok {
			content := NewContent(data)
			f = &File{Path: f.Path, content: func() *Content { return content }}
		}
		scratch.add(f)
	}
	return scratch
}

// Within returns where target lies relative to dir, if it lies inside it.
// Both must be absolute, with links resolved.
func Within(dir, target string) (string, bool) {
	rel, err := filepath.Rel(dir, target)
	rel = filepath.ToSlash(rel)
	return rel, err == nil && !Leaves(rel)
}

// Holds reports whether the folder dir has an entry at name, even a link to nothing.
func Holds(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, filepath.FromSlash(name)))
	return err == nil
}

// RealPath returns the absolute path of name with every link resolved.
func RealPath(name string) (string, error) {
	abs, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(abs)
}

func (p *Package) newFile(name string, mode fs.FileMode) *File {
	full := p.Path(name)
	f := &File{Path: name, Link: linkKind(p.Dir, full, mode)}
	f.content = sync.OnceValue(func() *Content { return read(full, mode, f.Link) })
	return f
}
