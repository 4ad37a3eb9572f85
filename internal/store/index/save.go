package index

import (
	"encoding/binary"
	"errors"

	"github.com/go-json-experiment/json"
	"go.etcd.io/bbolt"

	"evolve/ledger"
)

// Save writes the snapshot of a ledger that ends at head. After an error x must
// be discarded.
func (x *Index) Save(path string, head ledger.Head) error {
	return guard(func() error { return x.save(path, head) })
}

func (x *Index) save(path string, head ledger.Head) error {
	put := map[string][]byte{}
	drop, err := x.fold(head.Seq, put)
	if err != nil {
		return err
	}
	for n, s := range x.shards {
		if s == nil || !s.dirty {
			continue
		}
		topics, err := json.Marshal(s.topics)
		if err != nil {
			return err
		}
		put[shardName(n)], x.root.Shards[n], s.dirty = topics, checksum(topics), false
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
		if err := x.Close(); err != nil {
			return err
		}
		x.file, err = openFile(path, false)
		if err != nil {
			return err
		}
	}
	return x.file.write(put, drop)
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
	if err != nil {
		return err
	}
	return f.begin()
}
