package ledger

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
)

// The head file has two slots, each a line that fills one disk sector:
//
//	<entries> <bytes> <hash of the last line> <check>
//
// check is the first 16 hex digits of the SHA-256 of the text before it. A
// commit overwrites the older slot, so a torn write leaves the newer one whole.
const slotSize = 512

func formatSlot(h Head) []byte {
	text := fmt.Appendf(nil, "%d %d %s ", h.Seq, h.Size, h.Hash)
	sum := sha256.Sum256(text)
	return fmt.Appendf(nil, "%-*s\n", slotSize-1, fmt.Sprintf("%s%x", text, sum[:8]))
}

func parseSlot(slot []byte) (h Head, ok bool) {
	var hash []byte
	if _, err := fmt.Sscanf(string(slot), "%d %d %s", &h.Seq, &h.Size, &hash); err != nil {
		return h, false
	}
	err := h.Hash.UnmarshalText(hash)
	return h, err == nil && h.Seq >= 0 && h.Size >= 0 && bytes.Equal(slot, formatSlot(h))
}

// headState is what a head file says.
type headState struct {
	Head
	spare   int64 // the slot to write next
	torn    bool  // the spare slot is unreadable, and may have been the newer
	durable bool  // this process wrote and synced the newer slot
}

func readHead(f io.ReaderAt) (headState, error) {
	var slots [2 * slotSize]byte
	if _, err := f.ReadAt(slots[:], 0); err != nil && !errors.Is(err, io.EOF) {
		return headState{}, err
	}
	first, firstOK := parseSlot(slots[:slotSize])
	second, secondOK := parseSlot(slots[slotSize:])
	switch {
	case firstOK && (!secondOK || first.Seq >= second.Seq):
		return headState{Head: first, spare: 1, torn: !secondOK}, nil
	case secondOK:
		return headState{Head: second, spare: 0, torn: !firstOK}, nil
	case bytes.Contains(slots[:], []byte(" \r\n")):
		return headState{}, errConverted(HeadFile)
	}
	return headState{}, Broken("state-invalid", 0, 0, "the head file is unreadable, so nothing says where the ledger ends")
}

// advance records h durably.
func (s *headState) advance(f File, h Head) error {
	if err := writeDurably(f, formatSlot(h), s.spare*slotSize); err != nil {
		return err
	}
	*s = headState{Head: h, spare: 1 - s.spare, durable: true}
	return nil
}

// confirm makes sure that the newer slot is on the disk, by writing the same bytes
// again: whoever wrote them may have died, or failed, before they were synced.
func (s *headState) confirm(f File) error {
	if s.durable {
		return nil
	}
	err := writeDurably(f, formatSlot(s.Head), (1-s.spare)*slotSize)
	s.durable = err == nil
	return err
}

// createHead makes the head file of an empty ledger, with one slot filled or both.
func createHead(dir FS, slots int) error {
	return createDurably(dir, HeadFile, func(w io.Writer) error {
		_, err := w.Write(bytes.Repeat(formatSlot(Head{}), slots))
		return err
	})
}
