package patterns

import (
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// sightings holds the ids of a group's receipts as text: "evidence-id source-run
// actor lineage " for each, since no id holds a space. A pattern's id covers every
// evidence id, so a replay must keep them all. Compressed, they take under half.
type sightings struct {
	packed [][]byte
	loose  []byte // the latest
}

// packAt is enough text to compress well, and little to hold for each group.
const packAt = 8 << 10

// These options are valid, so neither can fail.
var (
	packer = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false))
		return encoder
	})
	unpacker = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil)
		return decoder
	})
)

func (s *sightings) add(one Sighting) {
	for _, id := range [...][]byte{one.EvidenceID, one.SourceRun, one.Actor, one.Lineage} {
		s.loose = append(append(s.loose, id...), ' ')
	}
	if len(s.loose) >= packAt {
		block := packer().EncodeAll(s.loose, make([]byte, 0, packAt/2))
		s.packed, s.loose = append(s.packed, slices.Clone(block)), s.loose[:0]
	}
}

// text returns all that was added, in order.
func (s *sightings) text() []byte {
	var text []byte
	for _, block := range s.packed {
		text, _ = unpacker().DecodeAll(block, slices.Grow(text, 2*packAt)) // add made it
	}
	return append(text, s.loose...)
}

// fork returns a copy that can be added to without changing s.
func (s *sightings) fork() sightings { return sightings{slices.Clip(s.packed), slices.Clone(s.loose)} }
