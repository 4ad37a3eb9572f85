package index

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"
)

// A segment is a table that was written once, as one bbolt value, with a checksum
// for each page after it. bbolt takes random keys slowly and large values at disk
// speed, and a value is read in place, so a lookup costs one page at any size.
type segment struct {
	ID    int64 `json:"id"` // the ledger's length when it was written
	Keys  int   `json:"keys"`
	Bytes int   `json:"bytes"` // of the table

	data    []byte // mapped; valid only within the reading transaction
	checked []bool // by page
}

const (
	pageSize = 4096
	sumSize  = 8
	// maxSegmentKeys bounds the memory of a merge.
	maxSegmentKeys = 4 << 20
)

func (s *segment) pages() int { return (s.Bytes + pageSize - 1) / pageSize }

func (s *segment) table() table { return table(s.data[:s.Bytes]) }

// sum ties a page to its place, so that a sound page in the wrong one fails too.
func (s *segment) sum(page int) uint64 {
	return xxhash.Sum64(s.data[page*pageSize:min((page+1)*pageSize, s.Bytes)]) ^ uint64(s.ID)<<24 ^ uint64(page)
}

// newSegment merges tables that hold this many keys in all.
func newSegment(id int64, keys int, tables []table) *segment {
	merged := newTable(keys)
	for _, t := range tables {
		merged.putAll(t)
	}
	s := &segment{ID: id, Keys: keys, Bytes: len(merged), data: merged}
	for page := range s.pages() {
		s.data = binary.LittleEndian.AppendUint64(s.data, s.sum(page))
	}
	return s
}

// attach gives s its stored bytes.
func (s *segment) attach(data []byte) error {
	if len(data) != s.Bytes+s.pages()*sumSize {
		return ErrDamaged
	}
	s.data = data
	if s.checked == nil {
		s.checked = make([]bool, s.pages())
	}
	return nil
}

func (s *segment) check(page int) error {
	if s.sum(page) != binary.LittleEndian.Uint64(s.data[s.Bytes+page*sumSize:]) {
		return ErrDamaged
	}
	s.checked[page] = true
	return nil
}

func (s *segment) checkAll() error {
	for page, checked := range s.checked {
		if !checked {
			if err := s.check(page); err != nil {
				return err
			}
		}
	}
	return nil
}

// lookup believes no slot, not even a free one, before its page is checked.
func (s *segment) lookup(key []byte) (value uint32, found bool, err error) {
	t := s.table()
	offset := t.home(key)
	for range len(t) / slotSize {
		if page := offset / pageSize; !s.checked[page] {
			if err := s.check(page); err != nil {
				return 0, false, err
			}
		}
		match, free, next := t.probe(offset, key)
		if match || free {
			return t.value(offset), match, nil
		}
		offset = next
	}
	return 0, false, ErrDamaged // a sound table has free slots
}
