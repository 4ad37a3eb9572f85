// Package stream reads other tools' files, of any size, in bounded memory.
//
// Such files are read leniently, unlike evolve's own records: they hold fields
// that we do not know, and text that is not ours to judge.
package stream

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"evolve/contracts/fault"
)

// MaxValue is the most bytes that one line, string or other indivisible part
// of a file may take.
const MaxValue = 64 << 20

// ZstdMagic is how a file compressed with Zstandard starts.
const ZstdMagic = "\x28\xb5\x2f\xfd"

// TooLarge is the refusal for a part of a file that is larger than MaxValue.
func TooLarge(part string) *fault.Error {
	return fault.Refuse("input-too-large", "one %s is larger than the limit of %d MiB", part, MaxValue>>20)
}

// Watch returns r, which fails once ctx ends and reports each read to progress.
// progress may be nil.
func Watch(ctx context.Context, r io.Reader, progress func(bytes int64)) io.Reader {
	return ReaderFunc(func(p []byte) (int, error) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		n, err := r.Read(p)
		if progress != nil {
			progress(int64(n))
		}
		return n, err
	})
}

// ReaderFunc makes an io.Reader of a function.
type ReaderFunc func([]byte) (int, error)

func (f ReaderFunc) Read(p []byte) (int, error) { return f(p) }

// A File is a regular file, or a path that the user named.
type File struct {
	Path string
	Size int64
}

// Walk lists the regular files under dir whose names pass keep, in lexical
// order. It follows links to files but not to folders, and leaves out hidden
// folders and node_modules, where tools keep what is not their output.
func Walk(ctx context.Context, dir string, keep func(name string) bool) ([]File, error) {
	var files []File
	root := dir + string(filepath.Separator) // so that dir itself may be a link
	err := filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir() && path != root && skipped(d.Name()):
			return filepath.SkipDir
		case !d.IsDir() && keep(strings.ToLower(d.Name())):
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				files = append(files, File{path, info.Size()})
			}
		}
		return ctx.Err()
	})
	return files, err
}

func skipped(folder string) bool {
	return folder == "node_modules" || strings.HasPrefix(folder, ".") && folder != ".claude" && folder != ".codex"
}
