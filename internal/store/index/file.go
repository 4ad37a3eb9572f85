package index

import (
	"encoding/binary"
	"errors"
	"fmt"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/go-json-experiment/json"
	"go.etcd.io/bbolt"

	"evolve/internal/state"
	"evolve/ledger"
)

// Each value has a bucket of its own, since bbolt rewrites a value's neighbours
// along with it.
var valueKey = []byte("value")

const rootName = "root"

func shardName(n int) string        { return "shard-" + strconv.Itoa(n) }
func segmentName(s *segment) string { return "segment-" + strconv.FormatInt(s.ID, 10) }

// A file is the open database, with a transaction to read from.
type file struct {
	db *bbolt.DB
	tx *bbolt.Tx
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
// is free unless a stranger has it.
func openFile(path string, readOnly bool) (*file, error) {
	f := new(file)
	err := guard(func() (err error) {
		options := &bbolt.Options{Timeout: time.Second, ReadOnly: readOnly, FreelistType: bbolt.FreelistMapType}
		if f.db, err = bbolt.Open(path, 0o600, options); err == nil {
			f.tx, err = f.db.Begin(false)
		}
		return err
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

// Close releases the file, saving nothing.
func (x *Index) Close() error { return x.file.close() }

// Save writes the snapshot of a ledger that ends at head. After an error x must
// be discarded.
func (x *Index) Save(path string, head ledger.Head) error {
	put := map[string][]byte{}
	drop, err := x.fold(head.Seq, put)
	if err != nil {
		return err
	}
	for n, s := range x.shards {
		if s != nil && s.dirty {
			if put[shardName(n)], err = json.Marshal(s.topics); err != nil {
				return err
			}
			x.root.Shards[n], s.dirty = checksum(put[shardName(n)]), false
		}
	}
	x.root.Head = head
	top, err := json.Marshal(&x.root)
	if err != nil {
		return err
	}
	put[rootName] = append(binary.LittleEndian.AppendUint64(nil, checksum(top)), top...)

	for _, s := range x.root.Segments {
		s.data = nil // the transaction that it points into is about to end
	}
	if x.file == nil || x.file.db.IsReadOnly() {
		if err := x.file.close(); err != nil {
			return err
		}
		if x.file, err = openFile(path, false); err != nil {
			return err
		}
	}
	return guard(func() error { return x.file.write(put, drop) })
}

// fold makes a segment of the recent keys, together with every trailing segment
// of less than twice their number. Segments so stay few, and each key is
// rewritten only a few times. It returns the names of those absorbed.
func (x *Index) fold(id int64, put map[string][]byte) (drop []string, err error) {
	if x.pending == 0 {
		return nil, nil
	}
	keys, tables, segments := x.pending, []table{x.recent}, x.root.Segments
	for len(segments) > 0 {
		last := segments[len(segments)-1]
		if last.Keys >= 2*keys || last.Keys+keys > maxSegmentKeys {
			break
		}
		if err := errors.Join(x.file.readSegment(last), last.checkAll()); err != nil {
			return nil, err
		}
		keys, tables, drop = keys+last.Keys, append(tables, last.table()), append(drop, segmentName(last))
		segments = segments[:len(segments)-1]
	}
	merged := newSegment(id, keys, tables)
	put[segmentName(merged)], x.root.Segments = merged.data, append(segments, merged)
	clear(x.recent)
	x.pending = 0
	return drop, nil
}

func (f *file) write(put map[string][]byte, drop []string) error {
	if err := f.tx.Rollback(); err != nil {
		return err
	}
	f.tx = nil
	err := f.db.Update(func(tx *bbolt.Tx) error {
		for _, name := range drop {
			if err := tx.DeleteBucket([]byte(name)); err != nil {
				return err
			}
		}
		for name, value := range put {
			bucket, err := tx.CreateBucketIfNotExists([]byte(name))
			if err == nil {
				err = bucket.Put(valueKey, value)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		f.tx, err = f.db.Begin(false)
	}
	return err
}
