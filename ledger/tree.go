package ledger

import (
	"slices"

	"golang.org/x/mod/sumdb/tlog"
)

// A Tree is the RFC 6962 tree whose leaves are a ledger's lines, without their
// newlines. [ScanTree] grows one. It keeps only its right edge, and its roots at
// the sizes that were asked for.
type Tree struct {
	edge  forest
	sizes []int64
	roots map[int64]tlog.Hash
}

// NewTree returns an empty tree that will remember its root at each of sizes.
func NewTree(sizes ...int64) *Tree { return &Tree{sizes: sizes, roots: map[int64]tlog.Hash{}} }

// Root returns the root that the tree had at one of NewTree's sizes, if it got that far.
func (t *Tree) Root(size int64) (root tlog.Hash, ok bool) {
	root, ok = t.roots[size]
	return root, ok
}

// A subtree is complete: its width is a power of two, and divides its end.
type subtree struct {
	hash       tlog.Hash
	end, width int64
}

// A forest covers consecutive leaves with subtrees.
type forest []subtree

// push adds s on the right and joins siblings, but not across any of the gaps.
func (f forest) push(s subtree, gaps []int64) forest {
	for ; len(f) > 0; f = f[:len(f)-1] {
		left := f[len(f)-1]
		if left.width != s.width || s.end&s.width != 0 || slices.Contains(gaps, left.end) {
			break
		}
		s.hash, s.width = tlog.NodeHash(left.hash, s.hash), 2*s.width
	}
	return append(f, s)
}

// hash does nearly all the work of adding entries, and is safe for concurrent use. It
// also sets the Hash of each, since a line's two hashes are quickest taken together.
func (t *Tree) hash(f forest, entries []Entry) forest {
	h := newPairHasher()
	var record []byte
	for i := range entries {
		e := &entries[i]
		record = append(append(record[:0], 0), e.Line...) // what tlog.RecordHash hashes
		var leaf Hash
		e.Hash, leaf = h.sum(e.Line, record)
		f = f.push(subtree{tlog.Hash(leaf), e.Seq, 1}, t.sizes)
	}
	return f
}

// add takes what hash made of the next entries.
func (t *Tree) add(f forest) {
	for _, s := range f {
		t.edge = t.edge.push(s, nil)
		if !slices.Contains(t.sizes, s.end) {
			continue
		}
		root := t.edge[len(t.edge)-1].hash
		for _, left := range slices.Backward(t.edge[:len(t.edge)-1]) {
			root = tlog.NodeHash(left.hash, root)
		}
		t.roots[s.end] = root
	}
}
