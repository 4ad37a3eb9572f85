package skilldir

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// A LinkKind says whether a file is a symbolic link, and where it leads.
type LinkKind int

// The kinds of link.
const (
	NotLink  LinkKind = iota
	Inside            // to something in the package
	Outside           // to something that exists elsewhere; never read
	Dangling          // to nothing, or round in a circle
)

// LinkKindOf says where the link at name leads, as seen from the folder dir.
func LinkKindOf(dir, name string) LinkKind {
	target, err := RealPath(name)
	if err != nil {
		return Dangling
	}
	if dir, err = RealPath(dir); err == nil {
		if _, inside := Within(dir, target); inside {
			return Inside
		}
	}
	return Outside
}

// A File is anything in a package but a readable folder.
type File struct {
	Path    string
	Link    LinkKind
	content func() *Content
}

// Content reads the file, once.
func (f *File) Content() *Content { return f.content() }

// IsMarkdown reports whether the file's name says that it is Markdown.
func (f *File) IsMarkdown() bool {
	ext := path.Ext(f.Path)
	return strings.EqualFold(ext, ".md") || strings.EqualFold(ext, ".markdown")
}

// The reasons for not reading a file that the system would let us read.
var (
	ErrOutside  = errors.New("it is a link that leads out of the package")
	ErrDangling = errors.New("it is a link that leads nowhere")
	ErrSpecial  = errors.New("it is not an ordinary file")
)

func unreadable(err error) *Content {
	c := NewContent(nil)
	c.Err = err
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		c.Err = e.Err // callers name the file their own way
	}
	return c
}

// ReadIn reads the one file name of the folder dir, by the rules of a package.
// It returns nil if there is no such file.
func ReadIn(dir, name string) *Content {
	full := filepath.Join(dir, filepath.FromSlash(name))
	info, err := os.Lstat(full)
	if err != nil {
		return nil
	}
	mode := info.Mode()
	for up := filepath.Dir(filepath.FromSlash(name)); up != filepath.Dir(up); up = filepath.Dir(up) {
		if info, err := os.Lstat(filepath.Join(dir, up)); err != nil || info.Mode()&fs.ModeSymlink != 0 {
			mode = fs.ModeSymlink // a link on the way counts as one at the end
		}
	}
	return read(full, mode, linkKind(dir, full, mode))
}

func linkKind(dir, name string, mode fs.FileMode) LinkKind {
	if mode&fs.ModeSymlink == 0 {
		return NotLink
	}
	return LinkKindOf(dir, name)
}

func read(name string, mode fs.FileMode, link LinkKind) *Content {
	switch link {
	case Outside:
		return unreadable(ErrOutside)
	case Dangling:
		return unreadable(ErrDangling)
	case Inside:
		if info, err := os.Stat(name); err == nil {
			mode = info.Mode()
		}
	}
	if !mode.IsRegular() { // opening a pipe would wait for ever
		return unreadable(ErrSpecial)
	}
	f, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) // in case it has just become one
	if err != nil {
		return unreadable(err)
	}
	defer f.Close()
	return readText(f)
}

// Nearly every file fits the first read, which is also all that is read of a binary one.
const firstRead = 64 << 10

var buffers = sync.Pool{New: func() any { return new([firstRead]byte) }}

func readText(r io.Reader) *Content {
	buffer := buffers.Get().(*[firstRead]byte)
	defer buffers.Put(buffer)
	n, err := io.ReadFull(r, buffer[:])
	data := buffer[:n]
	if isBinary(data[:min(n, sniffBytes)]) {
		c := NewContent(nil)
		c.Binary = true
		return c
	}
	if err == nil {
		data, err = io.ReadAll(io.MultiReader(bytes.NewReader(data), io.LimitReader(r, MaxFileBytes+1-firstRead)))
	}
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return unreadable(err)
	}
	partial := len(data) > MaxFileBytes
	if partial {
		data = data[:bytes.LastIndexByte(data, '\n')+1]
	}
	c := NewContent(data)
	c.Partial = partial
	return c
}

// sniffBytes is how far a NUL is looked for to tell data from text, as git does.
const sniffBytes = 8000

// isBinary reports whether a file that starts with head is data. A stray NUL
// does not excuse a script or a definition from being checked.
func isBinary(head []byte) bool {
	for _, start := range []string{string(UTF16), string(utf16B), "#!", "---"} {
		if bytes.HasPrefix(head, []byte(start)) {
			return false
		}
	}
	return bytes.IndexByte(head, 0) >= 0
}

// IsScript reports whether a file's extension is that of a script.
func IsScript(name string) bool {
	return slices.Contains([]string{".py", ".sh", ".js", ".mjs", ".cjs", ".ts", ".ps1", ".rb"}, path.Ext(name))
}
