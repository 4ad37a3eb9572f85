package graders

import (
	"bytes"
	"errors"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"evolve/contracts/skill"
	"evolve/internal/lab/run/suites"
)

// The most that is kept of what one run produced.
const (
	maxKeptFiles = 500
	maxKeptBytes = 32 << 20
)

// A File is one that a run made, changed or removed in its work folder.
type File struct {
	Name   string `json:"name"`
	Change Change `json:"change"`
	Size   int64  `json:"bytes"`
	Kept   bool   `json:"kept"` // it was within the limits
}

// A Change is what a run did to a file.
type Change string

// The changes.
const (
	Made    Change = "made"
	Changed Change = "changed"
	Removed Change = "removed"
)

// Lay writes a case's inputs into a work folder.
func Lay(inputs []suites.Input, work string) error {
	for _, input := range inputs {
		if err := write(work, input.Name, input.Content, input.Mode); err != nil {
			return err
		}
	}
	return nil
}

func write(dir, name string, content []byte, mode fs.FileMode) error {
	path := filepath.Join(dir, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, content, mode)
}

// Keep copies what a run produced from its work folder to the folder kept, with
// names and text passed through blank. Links and tools' litter are left out.
func Keep(work string, inputs []suites.Input, kept string, blank func(string) string) (produced []File, err error) {
	untouched := map[string][]byte{}
	for _, input := range inputs {
		untouched[input.Name] = input.Content
	}
	tree, room := os.DirFS(work), int64(maxKeptBytes)
	for name, info := range regularFiles(tree) {
		file := File{Name: blank(name), Change: Made, Size: info.Size()}
		given, wasGiven := untouched[name]
		delete(untouched, name)
		fits := file.Size <= room && len(produced) < maxKeptFiles
		var content []byte
		if fits || wasGiven && file.Size == int64(len(given)) {
			content, _ = fs.ReadFile(tree, name) // what cannot be read is listed, and not kept
		}
		if wasGiven && bytes.Equal(content, given) || len(produced) >= maxKeptFiles {
			continue
		}
		if wasGiven {
			file.Change = Changed
		}
		file.Kept = fits && int64(len(content)) == file.Size
		if file.Kept {
			room -= file.Size
			err = errors.Join(err, write(kept, file.Name, blanked(content, blank), 0o600|info.Mode()&0o100))
		}
		produced = append(produced, file)
	}
	for _, name := range slices.Sorted(maps.Keys(untouched)) {
		produced = append(produced, File{Name: name, Change: Removed})
	}
	return produced, err
}

// CopyBlanked copies a folder as Keep does, but with no limit.
func CopyBlanked(from, to string, blank func(string) string) error {
	tree := os.DirFS(from)
	for name := range regularFiles(tree) {
		content, err := fs.ReadFile(tree, name)
		if err != nil {
			return err
		}
		if err := write(to, blank(name), blanked(content, blank), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// blanked passes a file's content through blank, if it is text.
func blanked(content []byte, blank func(string) string) []byte {
	if !IsText(content) {
		return content
	}
	return []byte(blank(string(content)))
}

func regularFiles(tree fs.FS) iter.Seq2[string, fs.FileInfo] {
	return func(yield func(string, fs.FileInfo) bool) {
		_ = fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, unreadable error) error {
			if unreadable != nil || entry.IsDir() && (skill.Litter(entry.Name()) || entry.Name() == "node_modules") {
				return fs.SkipDir
			}
			info, err := entry.Info()
			if err == nil && info.Mode().IsRegular() && !skill.Litter(entry.Name()) && !yield(name, info) {
				return fs.SkipAll
			}
			return nil
		})
	}
}

// Restore makes work what the run left: its inputs, with what Keep kept laid over them.
func Restore(inputs []suites.Input, produced []File, kept, work string) error {
	touched := map[string]bool{}
	for _, file := range produced {
		touched[file.Name] = true
	}
	if _, err := os.Stat(kept); err == nil {
		if err := os.CopyFS(work, os.DirFS(kept)); err != nil {
			return err
		}
	}
	return Lay(slices.DeleteFunc(slices.Clone(inputs), func(input suites.Input) bool { return touched[input.Name] }), work)
}

// IsText reports whether a file's content can be shown as it is.
func IsText(content []byte) bool { return utf8.Valid(content) && !bytes.Contains(content, []byte{0}) }

// Cut returns text, or as many whole characters of it as fit in limit bytes, marked as cut.
func Cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "\n[cut]"
}
