package formats

import (
	"errors"
	"io"
	"slices"
	"strings"

	"evolve/internal/files/stream"
)

// A probe reads the first JSON value of a file only until its keys show which
// format it is in. A key is named by its path, such as "results[].success";
// the first element stands for a whole list, and a list at the top for its element.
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

func recogniseJSON(r io.Reader, path string) (*format, error) {
	p := probe{JSON: stream.NewJSON(stream.FromPython(io.LimitReader(r, stream.MaxValue+1<<20))), seen: map[string]bool{}}
	err := p.value("", 0)
	if p.found != nil {
		return p.found, nil
	}
	if err == nil {
		p.match(true)
	}
	if p.InputOffset() > stream.MaxValue && errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, nil // we stopped reading; the file may be whole
	}
	return p.found, p.Explain(err, path)
}

func (p *probe) value(path string, depth int) error {
	switch kind := p.PeekKind(); {
	case depth == probeDepth || len(p.seen) > probeKeys || strings.HasSuffix(path, "[][]"):
	case kind == '{':
		return p.Members(func(name string) error {
			key := strings.TrimPrefix(strings.TrimPrefix(path, "[]")+"."+strings.ToLower(strings.TrimSpace(name)), ".")
			if len(p.seen) <= probeKeys && len(key) < 100 && !p.seen[key] {
				if p.seen[key] = true; p.match(false) {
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
