package index

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/go-json-experiment/json"
	"go.etcd.io/bbolt"

	"evolve/internal/state"
)

// Each value has a bucket of its own, since bbolt rewrites a value's neighbours
// along with it.
var valueKey = []byte("value")

const rootName = "root"

func shardName(n int) string        { return "shard-" + strconv.Itoa(n) }
func segmentName(s *segment) string { return "segment-" + strconv.FormatInt(s.ID, 10) }

// A file is the open database, with a transaction to read from.
type file struct {
	db     *bbolt.DB
	tx     *bbolt.Tx
	handle *os.File    // the database's own
	opened fs.FileInfo // of handle, when tx began
}

func (f *file) begin() (err error) {
	f.opened, err = f.handle.Stat()
	if err == nil {
		f.tx, err = f.db.Begin(false)
	}
	return err
}

// Overwritten reports whether another program has written to the open file. It is
// read in place and each page is checked once, so no answer since can be believed.
// Removing the file, or renaming another over it, does no harm.
func (x *Index) Overwritten() bool {
	if x.file == nil {
		return false
	}
	now, err := x.file.handle.Stat()
	return err != nil || now.Size() != x.file.opened.Size() || !now.ModTime().Equal(x.file.opened.ModTime())
}

// guard turns the panics and memory faults of a damaged bbolt file into ErrDamaged.
func guard(f func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", ErrDamaged, cause)
		}
	}()
	return f()
}

// openFile opens the database. The caller holds the ledger's lock, so bbolt's own
// is free unless another program has it.
func openFile(path string, readOnly bool) (*file, error) {
	f := new(file)
	err := guard(func() (err error) {
		options := &bbolt.Options{Timeout: time.Second, ReadOnly: readOnly, FreelistType: bbolt.FreelistMapType}
		options.NoSync, options.NoGrowSync = true, true // see Sync
		options.OpenFile = func(name string, flag int, perm os.FileMode) (_ *os.File, err error) {
			f.handle, err = os.OpenFile(name, flag, perm)
			return f.handle, err
		}
		f.db, err = bbolt.Open(path, 0o600, options)
		if err != nil {
			return err
		}
		return f.begin()
	})
	if err != nil {
		return nil, errors.Join(err, f.close())
	}
	return f, nil
}

func (f *file) close() error {
	if f == nil || f.db == nil {
		return nil
	}
	return guard(func() error {
		if f.tx != nil {
			_ = f.tx.Rollback() // it only read
		}
		return f.db.Close()
	})
}

// read hands the named value, which is nil if missing, to use.
func (f *file) read(name string, use func(value []byte) error) error {
	return guard(func() error {
		if bucket := f.tx.Bucket([]byte(name)); bucket != nil {
			return use(bucket.Get(valueKey))
		}
		return use(nil)
	})
}

func (f *file) readShard(n int, sum uint64, topics *map[string]state.Topic) error {
	return f.read(shardName(n), func(value []byte) error { return decode(value, sum, topics) })
}

func (f *file) readSegment(s *segment) error { return f.read(segmentName(s), s.attach) }

func checksum(data []byte) uint64 { return xxhash.Sum64(data) | 1 }

func decode(data []byte, sum uint64, v any) error {
	if checksum(data) != sum || json.Unmarshal(data, v) != nil {
		return ErrDamaged
	}
	return nil
}

// Open reads the snapshot at path. After any error, start from [New].
func Open(path string) (*Index, error) {
	f, err := openFile(path, true) // opening for writing takes time, and few commands write
	if err != nil {
		return nil, err
	}
	x := New()
	x.file = f
	err = f.read(rootName, func(value []byte) error {
		if len(value) < sumSize || decode(value[sumSize:], binary.LittleEndian.Uint64(value), &x.root) != nil || x.root.Format != format {
			return ErrDamaged
		}
		return nil
	})
	if err != nil {
		return nil, errors.Join(err, x.Close())
	}
	return x, nil
}

// Sync makes all that was saved durable. Saving does not, so after a crash a file is
// good only if its owner noted that Sync had returned.
func (x *Index) Sync() error {
	if x.file == nil || x.file.db.IsReadOnly() {
		return nil
	}
	return x.file.db.Sync()
}

// Close releases the file, saving nothing.
func (x *Index) Close() error {
	f := x.file
	x.file = nil
	return f.close()
}
