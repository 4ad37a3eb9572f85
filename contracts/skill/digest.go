// Package skill says what identifies a skill on disk: its digest, its name, and
// which paths lie inside it.
package skill

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"evolve/contracts"
	"evolve/contracts/fault"
)

// Limits of a skill folder.
const (
	MaxTreeFiles = 100_000
	MaxTreeBytes = 4 << 30
)

// Litter reports whether a file or folder of this name is left by tools rather
// than written by authors, and so is no part of a skill's identity.
func Litter(name string) bool {
	switch name {
	case ".git", ".audit_receipts", ".seg_backup", "__pycache__", ".pytest_cache", ".venv", "venv", ".DS_Store", "Thumbs.db":
		return true
	}
	return strings.HasPrefix(name, "._") || slices.Contains([]string{".pyc", ".pyo", ".swp"}, path.Ext(name))
}

// TreeDigest identifies the content of a folder, wherever it lies and whatever
// it is called. It is the SHA-256 of one line for each file,
//
//	relative/path:<SHA-256 of its bytes>
//
// joined by newlines and ordered by path components. Paths are in NFC. A link
// is not followed: its line ends in ":link-" and the SHA-256 of its target's
// name. [Litter] is left out.
func TreeDigest(dir string) (contracts.Digest, error) {
	var sums []contracts.Digest
	files, err := readTree(dir, func(tree fs.FS, file treeFile) error {
		sum, err := file.digest(tree)
		sums = append(sums, sum)
		return err
	})
	if err != nil {
		return "", err
	}
	return digestOfTree(files, sums), nil
}

// readTree lists a folder's files, and calls read for each in turn.
func readTree(dir string, read func(fs.FS, treeFile) error) ([]treeFile, error) {
	if info, err := os.Stat(dir); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, fault.Refuse("not-a-skill", "is not a folder").At(dir, 0)
	}
	tree := os.DirFS(dir)
	files, err := listTree(tree)
	for i := 0; i < len(files) && err == nil; i++ {
		err = read(tree, files[i])
	}
	if err != nil {
		return nil, fault.From(err).At(dir, 0)
	}
	return files, nil
}

func digestOfTree(files []treeFile, sums []contracts.Digest) contracts.Digest {
	h := sha256.New()
	for i, file := range files {
		if i > 0 {
			fmt.Fprintln(h)
		}
		fmt.Fprintf(h, "%s:%s", strings.Join(file.parts, "/"), sums[i])
	}
	return contracts.Digest(hex.EncodeToString(h.Sum(nil)))
}

type treeFile struct {
	name  string
	parts []string
	link  bool
	size  int64
}

func listTree(tree fs.FS) (files []treeFile, err error) {
	var size int64
	err = fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name != "." && Litter(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir() || Litter(entry.Name()):
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		link := info.Mode()&fs.ModeSymlink != 0
		if strings.Contains(name, "\n") || !link && !info.Mode().IsRegular() {
			return fault.Refuse("not-a-skill", "%q is not an ordinary file with an ordinary name", name)
		}
		files = append(files, treeFile{name: name, parts: strings.Split(norm.NFC.String(name), "/"), link: link, size: info.Size()})
		size += info.Size()
		if size > MaxTreeBytes || len(files) > MaxTreeFiles {
			return fault.Refuse("input-too-large", "holds more than %d files or %d GiB", MaxTreeFiles, MaxTreeBytes>>30).
				WithHint("point at the skill's own folder, the one that holds SKILL.md")
		}
		return nil
	})
	slices.SortStableFunc(files, func(a, b treeFile) int { return slices.Compare(a.parts, b.parts) })
	return files, err
}

func (f treeFile) digest(tree fs.FS) (contracts.Digest, error) {
	if f.link {
		target, err := fs.ReadLink(tree, f.name)
		return "link-" + contracts.Sum([]byte(filepath.ToSlash(target))), err
	}
	file, err := tree.Open(f.name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return contracts.SumReader(file)
}
