// Package ledgertest is a disk that fails, for tests. Killing a process cannot
// find a missing fsync, since the system still has the pages; this can.
package ledgertest

import (
	"errors"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"evolve/ledger"
)

// A Fault is how one write, truncation, sync, creation or rename goes wrong.
type Fault string

// The faults. A file's sync that fails with EIO or ENOSPC drops its dirty data,
// as Linux does: it can still be read, and no later sync will write it.
const (
	EIO    Fault = "EIO"    // the call does nothing
	ENOSPC Fault = "ENOSPC" // likewise, but a write is cut short
	Kill   Fault = "kill"   // a write is cut short, and every call fails until Heal
)

// Faults lists every Fault.
func Faults() []Fault { return []Fault{EIO, ENOSPC, Kill} }

// A Disk is a ledger.FS over a real folder, which plays the system's cache. Beside
// that it keeps what has been synced, and what has not. It is for one goroutine.
type Disk struct {
	ledger.Dir
	names   map[string]*inode // as programs see them
	synced  map[string]*inode
	renames []func(map[string]*inode) // since the folder was synced

	fault     Fault
	countdown int
	struck    bool
}

type inode struct {
	synced []byte
	dirty  []change
}

// A change writes data at offset or, if data is nil, truncates there.
type change struct {
	offset int
	data   []byte
}

func (c change) apply(content []byte) []byte {
	content = append(content, make([]byte, max(0, c.offset+len(c.data)-len(content)))...)
	if c.data == nil {
		return content[:c.offset]
	}
	copy(content[c.offset:], c.data)
	return content
}

// New returns a Disk on which the files now in dir are durable.
func New(dir string) *Disk {
	return &Disk{Dir: ledger.Dir(dir), names: map[string]*inode{}, synced: map[string]*inode{}}
}

// FailAt arranges for the nth call from now that changes anything to fail.
func (d *Disk) FailAt(n int, fault Fault) { d.fault, d.countdown, d.struck = fault, n, false }

// Heal ends the fault, and reports whether it struck.
func (d *Disk) Heal() bool {
	struck := d.struck
	d.FailAt(0, "")
	return struck
}

// call counts a call, and returns the error that it must fail with, if any.
func (d *Disk) call() error {
	d.countdown--
	if d.countdown != 0 && !d.dead() {
		return nil
	}
	d.struck = true
	return map[Fault]error{EIO: syscall.EIO, ENOSPC: syscall.ENOSPC, Kill: errors.New("killed")}[d.fault]
}

func (d *Disk) dead() bool { return d.struck && d.fault == Kill }

func (d *Disk) path(name string) string { return filepath.Join(string(d.Dir), name) }

// inode returns nil if there is no such file.
func (d *Disk) inode(name string) *inode {
	if d.names[name] == nil {
		if content, err := os.ReadFile(d.path(name)); err == nil {
			d.names[name] = &inode{synced: content}
			d.synced[name] = d.names[name]
		}
	}
	return d.names[name]
}

func (d *Disk) rename(change func(map[string]*inode)) {
	change(d.names)
	d.renames = append(d.renames, change)
}

// OpenFile implements ledger.FS.
func (d *Disk) OpenFile(name string, flag int) (ledger.File, error) {
	node := d.inode(name)
	if node == nil && flag&os.O_CREATE != 0 || flag&os.O_TRUNC != 0 {
		if err := d.call(); err != nil {
			return nil, &fs.PathError{Op: "open", Path: name, Err: err}
		}
	}
	real, err := d.Dir.OpenFile(name, flag)
	if err != nil {
		return nil, err
	}
	if node == nil {
		node = new(inode)
		d.rename(func(names map[string]*inode) { names[name] = node })
	} else if flag&os.O_TRUNC != 0 {
		node.dirty = append(node.dirty, change{})
	}
	return file{real, d, node}, nil
}

// Rename implements ledger.FS.
func (d *Disk) Rename(from, to string) error {
	if err := d.call(); err != nil {
		return err
	}
	node, _ := d.inode(from), d.inode(to)
	d.rename(func(names map[string]*inode) {
		names[to] = node
		delete(names, from)
	})
	return d.Dir.Rename(from, to)
}

// Remove implements ledger.FS.
func (d *Disk) Remove(name string) error {
	if d.dead() {
		return d.call()
	}
	d.inode(name)
	d.rename(func(names map[string]*inode) { delete(names, name) })
	return d.Dir.Remove(name)
}

// Sync implements ledger.FS.
func (d *Disk) Sync() error {
	err := d.call()
	if err == nil {
		d.synced, d.renames = maps.Clone(d.names), nil
	}
	return err
}

type file struct {
	ledger.File
	disk *Disk
	node *inode
}

func (f file) WriteAt(data []byte, offset int64) (int, error) {
	dead := f.disk.dead()
	fault := f.disk.call()
	if fault != nil {
		data = data[:len(data)*2/3]
		if dead || f.disk.fault == EIO {
			return 0, fault
		}
	}
	f.node.dirty = append(f.node.dirty, change{int(offset), append([]byte{}, data...)})
	n, err := f.File.WriteAt(data, offset)
	return n, errors.Join(fault, err)
}

func (f file) Truncate(size int64) error {
	if err := f.disk.call(); err != nil {
		return err
	}
	f.node.dirty = append(f.node.dirty, change{offset: int(size)})
	return f.File.Truncate(size)
}

func (f file) Sync() error {
	err := f.disk.call()
	if f.disk.dead() {
		return err
	}
	for _, c := range f.node.dirty {
		if err == nil || c.data == nil { // a size is not a page, and is not dropped
			f.node.synced = c.apply(f.node.synced)
		}
	}
	f.node.dirty = nil
	return err
}

// PowerCut leaves in the folder what a restart could find. With a nil random that
// is only what was synced. Otherwise each unsynced change to the folder is kept or
// lost, and each unsynced write kept, lost, or torn into data, zeros and noise.
func (d *Disk) PowerCut(random *rand.Rand) error {
	left := maps.Clone(d.synced)
	for _, change := range d.renames {
		if random != nil && random.IntN(2) == 0 {
			change(left)
		}
	}
	var err error
	for name := range d.names {
		if left[name] == nil {
			err = errors.Join(err, os.RemoveAll(d.path(name)))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(left)) {
		content := slices.Clone(left[name].synced)
		for _, c := range left[name].dirty {
			if random != nil && random.IntN(4) > 0 {
				content = c.torn(random).apply(content)
			}
		}
		if now, missing := os.ReadFile(d.path(name)); missing != nil || !slices.Equal(now, content) {
			err = errors.Join(err, os.WriteFile(d.path(name), content, 0o600))
		}
	}
	*d = *New(string(d.Dir))
	return err
}

func (c change) torn(random *rand.Rand) change {
	if len(c.data) == 0 {
		return c
	}
	c.data = slices.Clone(c.data)
	at := random.IntN(len(c.data))
	switch random.IntN(5) {
	case 0:
		c.data = c.data[:at]
	case 1:
		clear(c.data[:at+1]) // the end reached the disk first
	case 2:
		for i := at; i < len(c.data); i++ {
			c.data[i] = byte(random.Uint32())
		}
	case 3:
		clear(c.data[at:min(at+64, len(c.data))]) // all but one small sector did
	}
	return c
}
