package formats

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"evolve/internal/evals"
	"evolve/internal/files/stream"
)

// A probe reads the first JSON value of a file only until its keys show which
// format it is in. A key is named by its path, such as "results[].success";
// the first element stands for a whole list, and a list at the top for its element.
// "*.success" stands for that key inside any other.
type probe struct {
	*stream.JSON
	seen  map[string]bool
	found *format
}

var errFound = errors.New("format found")

const (
	probeDepth = 2
	probeKeys  = 2000
)

func probeJSON(r io.Reader) *stream.JSON {
	return stream.NewJSON(stream.FromPython(io.LimitReader(r, stream.MaxValue+1<<20)))
}

// opening returns the first byte of the text that is not a space, or 0.
func (in *input) opening() byte {
	head, _ := in.text.Peek(headSize) // an error comes again with the reading
	if head = bytes.TrimSpace(head); len(head) > 0 {
		return head[0]
	}
	return 0
}

func (in *input) isJSON() bool { return in.opening() == '{' || in.opening() == '[' }

// recognise sets the format from the content, and leaves the text unread.
func (in *input) recognise() error {
	head, err := in.text.Peek(headSize)
	if err != nil && err != io.EOF {
		return err
	}
	if in.opening() == '{' {
		in.recogniseJSON()
		return nil
	}
	if _, isTable := findHeader(head, in.opt.OwnNames.naming()); isTable && !looksLikeJUnit(head) {
		in.format = &csvTable
		return nil
	}
	all := formats()
	at := slices.IndexFunc(all, func(f format) bool { return f.looks != nil && f.looks(head) })
	if at >= 0 {
		in.format = &all[at]
	} else if in.isJSON() {
		in.recogniseJSON()
	}
	return nil
}

// ahead lets look read the text, and then puts it back.
func (in *input) ahead(look func(io.Reader)) {
	var seen []io.Reader
	text := in.text
	look(stream.ReaderFunc(func(p []byte) (int, error) {
		n, err := text.Read(p)
		seen = append(seen, bytes.NewReader(slices.Clone(p[:n])))
		return n, err
	}))
	in.text = bufio.NewReaderSize(io.MultiReader(append(seen, text)...), headSize)
}

func (in *input) recogniseJSON() {
	p := probe{seen: map[string]bool{}}
	var err error
	in.ahead(func(r io.Reader) {
		p.JSON = probeJSON(r)
		err = p.value("", 0)
	})
	stopped := p.InputOffset() > stream.MaxValue && errors.Is(err, io.ErrUnexpectedEOF) // by us; the file may be whole
	switch {
	case p.found != nil:
		in.format = p.found
		return
	case err != nil && !stopped:
		in.broken = p.Explain(err, in.path)
		return
	}
	p.match(true)
	table := in.jsonTable()
	// A table would not know the arms of a benchmark's runs.
	hasOwnArms := slices.ContainsFunc(in.shape.columns, func(name string) bool {
		return name != "arm" && slices.Contains(armKeys, name) || evals.RoleOf(name) != ""
	})
	names := in.opt.OwnNames.naming()
	in.format = cmp.Or(namedFormat(in.path), p.found)
	if len(in.opt.OwnNames.of) > 0 || in.format == nil || table != nil && names.suffices(in.shape.columns) && !hasOwnArms {
		in.format = table
	}
}

// jsonTable returns the reader for the text as a table, or nil if it has no column for the case.
func (in *input) jsonTable() *format {
	names := in.opt.OwnNames.naming()
	in.ahead(func(r io.Reader) { in.shape = findJSONTable(r, names) })
	switch columns := in.shape.columns; {
	case !names.has(columns, colCase), in.shape.wrapped && !names.suffices(columns) && !names.has(columns, colError):
		return nil
	case in.shape.wrapped:
		return &wrappedJSONTable
	}
	return &plainJSONTable
}

// namedFormat goes by the file's name, for those that have no fixed shape.
func namedFormat(path string) *format {
	all := formats()
	for i, f := range all {
		if f.fileName != "" && strings.Contains(strings.ToLower(filepath.Base(path)), f.fileName) {
			return &all[i]
		}
	}
	return nil
}

func (p *probe) value(path string, depth int) error {
	switch kind := p.PeekKind(); {
	case depth == probeDepth || len(p.seen) > probeKeys || strings.HasSuffix(path, "[][]"):
	case kind == '{':
		return p.Members(func(name string) error {
			key := strings.TrimPrefix(strings.TrimPrefix(path, "[]")+"."+strings.ToLower(strings.TrimSpace(name)), ".")
			if len(p.seen) <= probeKeys && len(key) < 100 && !p.seen[key] {
				p.seen[key] = true
				p.seen["*"+key[max(strings.LastIndex(key, "."), 0):]] = true
				if p.match(false) {
					return errFound
				}
			}
			return p.value(key, depth+1)
		})
	case kind == '[':
		first := true
		return p.Elements(func() error {
			if !first {
				return p.SkipValue()
			}
			first = false
			return p.value(path+"[]", depth)
		})
	}
	return p.SkipValue()
}

// match looks for a format with one of its sets of keys complete. The weak sets
// count only once the whole value has shown no other.
func (p *probe) match(weak bool) bool {
	complete := func(keys string) bool {
		for key := range strings.FieldsSeq(keys) {
			if !p.seen[key] {
				return false
			}
		}
		return true
	}
	all := formats()
	for i, f := range all {
		if slices.ContainsFunc(f.keys, complete) || weak && slices.ContainsFunc(f.weakKeys, complete) {
			p.found = &all[i]
			return true
		}
	}
	return false
}
