package trialspec

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/text/plain"
	"evolve/trials/blind"
)

// A folder is the path of each case's file, by case id.
type folder map[string]string

// ids returns the cases in order.
func (f folder) ids() []string {
	ids := slices.Collect(maps.Keys(f))
	plain.SortNames(ids)
	return ids
}

// beyond returns the paths of the cases that other lacks.
func (f folder) beyond(other folder) (paths []string) {
	for _, id := range f.ids() {
		if other[id] == "" {
			paths = append(paths, f[id])
		}
	}
	return paths
}

// match returns the case that a file belongs to. It drops as many extensions as
// it takes to find one of f's, so that c1.tar.gz goes with c1.
func (f folder) match(name string) string {
	for stem := name; ; stem = strings.TrimSuffix(stem, extension(stem)) {
		if id := caseID(stem); f[id] != "" {
			return id
		}
		if extension(stem) == "" {
			return caseID(name)
		}
	}
}

// list finds the files in dir, and matches them to the prompts if there are any yet.
func list(dir string, prompts folder) (folder, error) {
	if info, err := os.Stat(dir); err != nil {
		return nil, fault.New(fault.System, "input-not-found", "%w", err)
	} else if !info.IsDir() {
		return nil, fault.Refuse("input-not-folder", "is a file, and a folder with one file for each case is needed here").At(dir, 0)
	}
	files := folder{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("in %s: %w", dir, err)
		case name != "." && litter(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir() || litter(entry.Name()):
			return nil
		}
		return files.add(prompts.match(name), filepath.Join(dir, name))
	})
	if err == nil && len(files) == 0 {
		err = fault.Refuse("no-cases", "holds no files").At(dir, 0).WithHint("put one text file there for each case")
	}
	return files, err
}

func (f folder) add(id, path string) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return fault.Refuse("input-not-file", "is not a regular file or a link to one").At(path, 0)
	}
	switch {
	case f[id] != "":
		return fault.Refuse("duplicate-case", "is the case %s, and so is %s", id, f[id]).At(path, 0).WithHint("rename or remove one of them")
	case len(f) == blind.MaxCases:
		return fault.Refuse("input-too-large", "is past the limit of %d cases", blind.MaxCases).At(path, 0)
	}
	f[id] = path
	return nil
}

// litter is what editors and file managers leave behind.
func litter(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~") ||
		slices.Contains([]string{"thumbs.db", "desktop.ini", "__macosx"}, strings.ToLower(name))
}

// extension is filepath.Ext, except that the .2 of 1.2 is none.
func extension(name string) string {
	ext := strings.ToLower(filepath.Ext(name))
	if len(ext) > 1 && unicode.IsLetter(rune(ext[1])) || ext == ".7z" {
		return filepath.Ext(name)
	}
	return ""
}

// caseID turns "Stop/Long task.md" into "stop-long-task". A name that would
// lose letters or be too long keeps a digest of itself, so it stays distinct.
func caseID(name string) string {
	name = strings.ToLower(norm.NFC.String(strings.TrimSuffix(name, extension(name))))
	words := strings.FieldsFunc(name, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '.' && r != '_'
	})
	id := strings.TrimLeft(strings.Join(words, "-"), "._-")
	if id == "" {
		id = "case"
	} else if len(id) <= 100 && utf8.RuneCountInString(name) == len(name) {
		return id
	}
	return id[:min(len(id), 80)] + "-" + contracts.Sum([]byte(name)).Short()
}
