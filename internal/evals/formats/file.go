package formats

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"path/filepath"

	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/internal/files"
	"evolve/internal/files/stream"
)

// headSize is how much of a file is searched for the header of a table.
const headSize = 64 << 10

// An input is an open file whose format is known.
type input struct {
	*format
	path      string
	text      *bufio.Reader // from the start, as UTF-8
	done      func() float64
	bytesRead *int64
	opt       *Options

	// What is known of a file that has no format.
	broken error      // why JSON could not be read far enough to tell
	shape  tableShape // as a table in JSON
}

// open calls use with the file at path. Its format is nil if it has none that we know.
func (l *loader) open(path string, use func(input) error) error {
	raw, in := l.opt.Stdin, input{path: path, opt: &l.opt, bytesRead: new(int64)}
	if path != "-" || raw == nil {
		f, err := files.Open(path)
		if err != nil {
			return err
		}
		defer f.Close()
		raw, in.done = f, shareRead(f)
	}
	raw = stream.Watch(l.ctx, raw, func(n int64) {
		*in.bytesRead += n
		if l.opt.Progress != nil {
			l.opt.Progress(n)
		}
	})
	text := files.NewReader(bufio.NewReaderSize(raw, 32<<10))
	in.text = bufio.NewReaderSize(text, headSize)
	if err := in.recognise(); err != nil {
		return err
	}
	return use(in)
}

func shareRead(f *os.File) func() float64 {
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	return func() float64 {
		at, _ := f.Seek(0, io.SeekCurrent) // 0 will do, for an estimate
		return float64(at) / float64(max(info.Size(), 1))
	}
}

// file reads one file that the user named.
func (l *loader) file(path string) error {
	return l.open(path, func(in input) error {
		if from := l.opt.From; from != "" && (in.format == nil || in.name != from) {
			in.format = in.forced(from)
		}
		if in.format == nil {
			return in.unknown()
		}
		if in.standsForFolder && path != "-" {
			return l.folder(filepath.Dir(path))
		}
		return l.read(in)
	})
}

func (l *loader) read(in input) error {
	if in.advice != "" {
		return fault.Refuse(firstOf(in.code, "no-results"), "is %s", in.name).At(in.path, 0).WithHint("%s", in.advice)
	}
	s := l.newSheet(in.name, in.path)
	s.Done, s.bytesRead = in.done, in.bytesRead
	var err error
	if in.readText != nil {
		err = in.readText(s, in.text, &l.opt)
	} else {
		text := io.Reader(in.text)
		if !in.strict {
			text = stream.FromPython(text)
		}
		j := stream.NewJSON(text)
		err = j.Explain(in.readJSON(s, j, &l.opt), in.path)
	}
	if err != nil {
		return err
	}
	return l.keep(s)
}

// forced returns the reader of the named format that suits the text.
func (in *input) forced(name string) (found *format) {
	if name == "table" && in.isJSON() {
		return in.jsonTable()
	}
	all := formats()
	for i, f := range all {
		if f.name == name && (found == nil || (f.readJSON != nil) == in.isJSON() && (found.readJSON != nil) != in.isJSON()) {
			found = &all[i]
		}
	}
	return found
}

const tableHint = "any harness can write a plain table: CSV, TSV or JSON Lines with the columns case and score (or passed)"

// unknown says why a file is in none of the formats.
func (in *input) unknown() error {
	head, _ := in.text.Peek(headSize)
	problem := "is not in a format that evolve reads (" + evals.Choices(Names()) + ")"
	start := bytes.TrimSpace(head)
	header, _ := findHeader(head, in.opt.OwnNames.naming())
	switch {
	case in.broken != nil:
		return in.broken
	case len(start) == 0:
		refusal := fault.Refuse("no-results", "is empty")
		refusal.Err = evals.ErrNoRows
		return refusal.At(in.path, 0).WithHint("check that the eval ran, and wrote here")
	case bytes.HasPrefix(start, []byte("```")):
		problem = "starts with a Markdown code fence; remove it"
	case bytes.HasPrefix(start, []byte("//")):
		problem = "starts with a comment, which JSON does not allow; remove it"
	case bytes.HasPrefix(start, []byte{0x1f, 0x8b}):
		problem = "is compressed with gzip; unpack it first"
	case bytes.IndexByte(start[:min(len(start), 2)], 0) >= 0:
		problem = "is binary, or UTF-16 without a byte order mark; save it as UTF-8"
	case len(in.shape.columns) > 1:
		return in.opt.OwnNames.lacking(in.shape.columns).At(in.path, 0)
	case !in.isJSON() && start[0] != '<' && len(header.names) > 0:
		return in.opt.OwnNames.lacking(header.names).At(in.path, header.line)
	}
	return fault.Refuse("unknown-format", "%s", problem).At(in.path, 0).WithHint("%s", tableHint)
}
