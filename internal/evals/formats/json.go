package formats

import (
	"errors"
	"io"
	"os"

	"evolve/internal/files"
	"evolve/internal/files/stream"
)

// whole calls read for the one value that a JSON file holds.
func (s *sheet) whole(j *stream.JSON, read func() error) error {
	if err := read(); err != nil {
		return err
	}
	return j.Values(func() error {
		return s.Refuse(j.Line(), "a second JSON value starts here; keep each run in a file of its own")
	})
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// readSideFile reads a JSON file that a tool keeps beside others, if there is one.
func readSideFile(path string, read func(*stream.JSON) error) error {
	if !isFile(path) {
		return nil
	}
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	j := stream.NewJSON(stream.FromPython(files.NewReader(f)))
	return j.Explain(read(j), path)
}

// decodeFile is readSideFile into v.
func decodeFile(path string, v any) error {
	return readSideFile(path, func(j *stream.JSON) error { return j.Decode(v) })
}

// lines calls read for each row of JSON Lines, or of a list. A torn last line
// is what a run that was stopped leaves, so it costs only that line.
func (s *sheet) lines(j *stream.JSON, read func() error) error {
	if j.PeekKind() == '[' {
		return j.Values(func() error { return j.Elements(read) })
	}
	var line, rows int
	err := j.Values(func() error {
		line, rows = j.Line(), rows+1
		return read()
	})
	if errors.Is(err, io.ErrUnexpectedEOF) && rows > 1 {
		s.Warn("line %d is cut off, and is left out", line)
		return nil
	}
	return err
}

// document reads the one object that a file holds: the members named in fields
// into them, and the list named rows through row, which sees one at a time.
func (s *sheet) document(j *stream.JSON, fields map[string]any, rows string, row func() error) error {
	return s.whole(j, func() error {
		return j.Members(func(name string) error {
			if field, ok := fields[name]; ok {
				return j.Decode(field)
			} else if name == rows {
				return j.Elements(row)
			}
			return j.SkipValue()
		})
	})
}

// each returns a function that decodes the next value as a T and hands it to use.
func each[T any](j *stream.JSON, use func(value *T, line int) error) func() error {
	return func() error {
		line, value := j.Line(), new(T)
		if err := j.Decode(value); err != nil {
			return err
		}
		return use(value, line)
	}
}
