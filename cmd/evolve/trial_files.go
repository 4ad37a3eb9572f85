package main

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/files"
	"evolve/internal/files/trialspec"
	"evolve/ledger"
	"evolve/trials/blind"
)

// trialOutputs are the paths that sealing writes to. The last two may be empty.
type trialOutputs struct{ packet, sealed, page, artifacts string }

// check refuses early what could only fail after the work, or with a worse message.
func (o trialOutputs) check(folders trialspec.Folders) error {
	paths := slices.DeleteFunc([]string{o.packet, o.sealed, o.page, o.artifacts}, func(path string) bool { return path == "" })
	distinct := map[string]bool{}
	for _, path := range paths {
		abs, err := filepath.Abs(path)
		if err != nil {
			return err
		}
		if err := checkOutsideSkill(path); err != nil {
			return err
		}
		distinct[abs] = true
	}
	switch {
	case o.packet == "" || o.sealed == "":
		return cli.Usage("--packet-out and --sealed-out are both needed")
	case len(distinct) < len(paths):
		return fault.Refuse("output-conflict", "two outputs have the same path, and one would replace the other")
	case o.artifacts != "" && folders.Artifacts.Baseline == "":
		return cli.Usage("--artifacts-out needs --baseline-artifacts and --candidate-artifacts")
	}
	return nil
}

// write makes all of a trial's files, or none.
func (o trialOutputs) write(packet *blind.Packet, sealed *blind.Sealed, reviewer contracts.Actor, folders trialspec.Folders) (*newFiles, error) {
	files := new(newFiles)
	files.create(o.sealed, 0o600, indented(sealed))
	files.create(o.packet, 0o644, indented(packet))
	if o.page != "" {
		files.create(o.page, 0o644, reviewerPage(packet, reviewer))
	}
	if o.artifacts != "" && files.err == nil {
		var sources map[string]string
		sources, files.err = folders.BlindArtifacts(sealed)
		files.copyInto(o.artifacts, sources)
	}
	if files.err != nil {
		files.remove()
	}
	return files, files.err
}

// newFiles creates files until one fails, and can take them all back.
type newFiles struct {
	made []string
	err  error
}

func (n *newFiles) add(path string, create func() error) {
	if n.err != nil {
		return
	}
	if n.err = create(); n.err == nil {
		n.made = append(n.made, path)
	}
}

func (n *newFiles) create(path string, perm fs.FileMode, write func(io.Writer) error) {
	n.add(path, func() error { return files.CreateFile(path, perm, write) })
}

// copyInto fills a new folder in order of name, so that not even the files'
// times follow the arms.
func (n *newFiles) copyInto(dir string, sources map[string]string) {
	n.add(dir, func() error {
		err := os.Mkdir(dir, 0o755)
		if errors.Is(err, fs.ErrExist) {
			return fault.Refuse("output-exists", "already exists and is left as it is").At(dir, 0).WithHint("name a new folder")
		}
		return err
	})
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		n.create(filepath.Join(dir, name), 0o644, func(w io.Writer) error {
			source, err := os.Open(sources[name])
			if err != nil {
				return err
			}
			defer source.Close()
			_, err = io.Copy(w, source)
			return err
		})
	}
}

// sync makes the files' names as durable as their content already is.
func (n *newFiles) sync() error {
	synced := map[string]bool{}
	for _, path := range n.made {
		if dir := filepath.Dir(path); !synced[dir] {
			if err := ledger.Dir(dir).Sync(); err != nil {
				return err
			}
			synced[dir] = true
		}
	}
	return nil
}

func (n *newFiles) remove() {
	for _, path := range slices.Backward(n.made) {
		_ = os.Remove(path) // the error that led here is the one to report
	}
}
