//go:build unix && !linux

package proc

// A tree is the command's process group: these systems cannot adopt orphans.
type tree struct{}

func newTree() (tree, error) { return tree{}, nil }

func (tree) end(leader int) { killGroup(leader) }
