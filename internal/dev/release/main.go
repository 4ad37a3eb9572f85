// Command release packs built programs into archives; `make dist` runs it.
//
//	release -version V -time SECONDS -out DIR STAGE FILE...
//
// STAGE has a folder of programs for each system, named OS_ARCH. Each becomes an
// archive, with every FILE (or folder) beside the programs. The same files and flags
// give the same bytes.
package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

type release struct {
	version, out string
	time         time.Time
}

func main() {
	var r release
	flag.StringVar(&r.version, "version", "devel", "`name` of the build")
	flag.StringVar(&r.out, "out", "dist", "`folder` for the archives and checksums.txt")
	seconds := flag.Int64("time", 0, "date of every file, in Unix `seconds`")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() < 2 {
		log.Fatal("usage: release [flags] STAGE FILE...")
	}
	r.time = time.Unix(*seconds, 0).UTC()
	if err := r.pack(flag.Arg(0), flag.Args()[1:]); err != nil {
		log.Fatal("release: ", err)
	}
}

// pack writes an archive for each system, and checksums.txt as `sha256sum -c` reads it.
func (r release) pack(stage string, extras []string) error {
	var common []member
	for _, path := range extras {
		found, err := collect(filepath.Dir(path), filepath.Base(path), 0o644)
		if err != nil {
			return err
		}
		common = append(common, found...)
	}
	systems, err := os.ReadDir(stage)
	if len(systems) == 0 {
		return errors.Join(fmt.Errorf("%s holds no programs", stage), err)
	}
	var sums []byte
	for _, system := range systems {
		programs, err := collect(filepath.Join(stage, system.Name()), ".", 0o755)
		if err != nil {
			return err
		}
		top, suffix, write := "evolve_"+r.version+"_"+system.Name(), ".tar.gz", r.writeTar
		if strings.HasPrefix(system.Name(), "windows_") {
			suffix, write = ".zip", r.writeZip
		}
		var archive bytes.Buffer
		if err := write(&archive, top, slices.Concat(programs, common)); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(r.out, top+suffix), archive.Bytes(), 0o644); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive.Bytes()), top+suffix)
	}
	return os.WriteFile(filepath.Join(r.out, "checksums.txt"), sums, 0o644)
}

// collect reads the files at or under name in dir, in lexical order.
func collect(dir, name string, mode fs.FileMode) (members []member, err error) {
	files := os.DirFS(dir)
	err = fs.WalkDir(files, name, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, path)
		members = append(members, member{path, mode, content})
		return err
	})
	return members, err
}
