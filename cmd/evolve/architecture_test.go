package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

func TestTheArchitectureListsEveryPackageAndNoOther(t *testing.T) {
	repository := os.DirFS("../..")
	page := string(orExit(fs.ReadFile(repository, "docs/architecture.md")))
	_, tables, _ := strings.Cut(page, "\n## Packages\n")
	tables, _, _ = strings.Cut(tables, "\n## ")

	packages := map[string]bool{}
	orExit(0, fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && (entry.Name() == "testdata" || strings.ContainsAny(entry.Name()[:1], "._")): // as the go command does
			return fs.SkipDir
		case path.Ext(name) == ".go":
			packages[path.Dir(name)] = true
		}
		return nil
	}))
	for _, row := range regexp.MustCompile("(?m)^\\| `([^`]+)` \\| \\S").FindAllStringSubmatch(tables, -1) {
		if !packages[row[1]] {
			t.Errorf("%s is no package, or is listed twice", row[1])
		}
		delete(packages, row[1])
	}
	for name := range packages {
		t.Errorf("docs/architecture.md needs a row for %s", name)
	}

	for _, file := range regexp.MustCompile("`([\\w/-]+\\.go)`").FindAllStringSubmatch(page, -1) {
		if _, err := fs.Stat(repository, file[1]); err != nil {
			t.Error(err)
		}
	}
}
