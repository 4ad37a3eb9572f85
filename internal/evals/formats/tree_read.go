package formats

import (
	"slices"

	"evolve/contracts/fault"
	"evolve/internal/files/stream"
)

const (
	maxNodes     = 500_000 // held at once; they take 64 bytes each
	maxInside    = 50_000  // in one list or object
	maxTreeDepth = 16      // below which no run lies, and values are skipped
)

// A treeReader reads JSON values whole, within those limits.
type treeReader struct {
	*stream.JSON
	// documented, if set, takes each run of a benchmark that has skill-creator's own shape.
	// They are then not held, so there may be any number. A run is valid only during the call.
	documented func(run *node) error

	nodes int
}

// readTree reads the next value.
func readTree(j *stream.JSON) (*node, error) {
	root := new(node)
	return root, (&treeReader{JSON: j}).read(root)
}

// treeOf reads a file that a tool keeps beside others. It is nil if there is no such file.
func treeOf(path string) (root *node, err error) {
	err = readSideFile(path, func(j *stream.JSON) (err error) {
		root, err = readTree(j)
		return err
	})
	return root, err
}

// documents reads a file's one value, or its several as a list.
func (r *treeReader) documents() (*node, error) {
	all := &node{kind: '['}
	err := r.Values(func() error { return r.read(all.grow("")) })
	if len(all.inside) == 1 {
		return &all.inside[0], err
	}
	return all, err
}

// read fills n, which has its key, from the next value.
func (r *treeReader) read(n *node) error {
	r.nodes++
	if r.nodes > maxNodes {
		return fault.Refuse("input-too-large", "holds more than the limit of %d values", maxNodes).WithHint("%s", tableHint)
	}
	isProse := n.key == "evidence" && r.documented != nil && r.PeekKind() == '"' // which is most of a benchmark
	if isProse || r.StackDepth() > maxTreeDepth {
		return r.SkipValue()
	}
	n.kind = r.PeekKind()
	switch {
	case n.kind == '{':
		n.line = int32(r.Line())
		return r.Members(func(key string) error { return r.readChild(n, key) })
	case n.kind == '[' && n.key == "runs" && r.StackDepth() == 1 && r.documented != nil:
		return r.readRuns(n)
	case n.kind == '[':
		return r.Elements(func() error { return r.readChild(n, "") })
	}
	return (*stream.Text)(&n.text).UnmarshalJSONFrom(r.Decoder)
}

func (r *treeReader) readChild(parent *node, key string) error {
	if len(parent.inside) == maxInside {
		return fault.Refuse("input-too-large", "one list or object holds more than the limit of %d values", maxInside).WithHint("%s", tableHint)
	}
	return r.read(parent.grow(key))
}

// readRuns hands over each element of a list, if the first is a run as skill-creator documents it.
func (r *treeReader) readRuns(list *node) error {
	nodes, first, handOver := r.nodes, true, false
	return r.Elements(func() error {
		if err := r.readChild(list, ""); err != nil {
			return err
		}
		run := &list.inside[0]
		if first {
			first, handOver = false, run.word("eval_id", "eval_name") != "" && run.word("configuration") != "" && run.object("result") != nil
		}
		if !handOver {
			return nil
		}
		list.inside, r.nodes = list.inside[:0], nodes
		return r.documented(run)
	})
}

// grow adds an empty child. It reuses the room of one that stood there before, since one run is much like the last.
func (n *node) grow(key string) *node {
	n.inside = slices.Grow(n.inside, 1)[:len(n.inside)+1]
	child := &n.inside[len(n.inside)-1]
	*child = node{key: key, inside: child.inside[:0]}
	return child
}
