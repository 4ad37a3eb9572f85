package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
	"time"
)

// packed packs a small release, and returns a reader of its files.
func packed(t *testing.T) func(name string) []byte {
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		"stage/linux_arm64/evolve": {Data: []byte("ELF")}, "stage/windows_amd64/evolve.exe": {Data: []byte("MZ")},
		"LICENSE": {Data: []byte("terms")}, "docs/img/page.png": {Data: []byte("PNG")},
	})
	if err == nil {
		r := release{version: "v1", out: dir, time: time.Unix(1_700_000_000, 0).UTC()}
		err = r.pack(filepath.Join(dir, "stage"), []string{filepath.Join(dir, "LICENSE"), filepath.Join(dir, "docs")})
	}
	if err != nil {
		t.Fatal(err)
	}
	return func(name string) []byte {
		content, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return content
	}
}

func TestPack(t *testing.T) {
	const tarName, zipName = "evolve_v1_linux_arm64.tar.gz", "evolve_v1_windows_amd64.zip"
	read := packed(t)
	sums := fmt.Sprintf("%x  %s\n%x  %s\n", sha256.Sum256(read(tarName)), tarName, sha256.Sum256(read(zipName)), zipName)
	if first, second := read("checksums.txt"), packed(t)("checksums.txt"); string(first) != sums || string(second) != sums {
		t.Errorf("two packings have the checksums\n%s%swant both to be\n%s", first, second, sums)
	}

	var got []string
	note := func(name string, info fs.FileInfo) {
		got = append(got, fmt.Sprintf("%s %o %d %d", name, info.Mode(), info.Size(), info.ModTime().Unix()))
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(read(tarName)))
	if err != nil {
		t.Fatal(err)
	}
	tarball := tar.NewReader(unpacked)
	for header, err := tarball.Next(); err == nil; header, err = tarball.Next() {
		note(header.Name, header.FileInfo())
	}
	zipped, err := zip.NewReader(bytes.NewReader(read(zipName)), int64(len(read(zipName))))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range zipped.File {
		note(file.Name, file.FileInfo())
	}
	want := []string{
		"evolve_v1_linux_arm64/evolve 755 3 1700000000",
		"evolve_v1_linux_arm64/LICENSE 644 5 1700000000",
		"evolve_v1_linux_arm64/docs/img/page.png 644 3 1700000000",
		"evolve_v1_windows_amd64/evolve.exe 755 2 1700000000",
		"evolve_v1_windows_amd64/LICENSE 644 5 1700000000",
		"evolve_v1_windows_amd64/docs/img/page.png 644 3 1700000000",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the archives hold\n%q\nwant\n%q", got, want)
	}
}
