package ledger

import (
	"bytes"
	"slices"
	"testing"
)

// A head file with one slot whole is read as that slot or a later one, whatever became of the other.
func FuzzHead(f *testing.F) {
	whole := Head{Seq: 7, Size: 900, Hash: Hash{1}}
	for _, seed := range []Head{{}, whole, {Seq: 8, Size: 1000}, {Seq: -1}} {
		f.Add(formatSlot(seed))
	}
	f.Fuzz(func(t *testing.T, other []byte) {
		other = append(other, make([]byte, slotSize)...)[:slotSize]
		for _, file := range [][]byte{slices.Concat(formatSlot(whole), other), slices.Concat(other, formatSlot(whole))} {
			head, err := readHead(bytes.NewReader(file))
			if err != nil || head.Head != whole && (head.Seq < whole.Seq || !bytes.Equal(other, formatSlot(head.Head))) {
				t.Fatalf("beside %q the head is %+v (%v)", other, head, err)
			}
		}
	})
}
