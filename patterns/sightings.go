package patterns

import (
	"bytes"
	"encoding/binary"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/zstd"

	"evolve/schemas"
)

// A Sighting is the parts of a valid receipt that patterns depend on. They are
// slices of the stored record, so that millions can be tallied without garbage.
type Sighting struct {
	Seq                                   int64  // of its entry
	Origin                                uint64 // as [OriginOf] gives it
	Signature                             []byte // canonical JSON
	EvidenceID, SourceRun, Actor, Lineage []byte
	Score                                 []byte
	FailedChecks                          []byte // with commas between, and with or without quotes
}

// OriginOf identifies what a receipt is an observation of: its artifact. A test keeps
// only the first half of a row's digest, which is also in the evidence id of that row.
func OriginOf(evidenceID, artifact []byte) uint64 {
	if half := artifact[:min(len(artifact), 32)]; bytes.Equal(bytes.TrimPrefix(evidenceID, []byte("evidence-")), half) {
		artifact = half
	}
	return xxhash.Sum64(artifact)
}

// Sighting returns r as the entry with this number shows it.
func (r Receipt) Sighting(seq int64) Sighting {
	return Sighting{
		Seq: seq, Origin: OriginOf([]byte(r.EvidenceID), []byte(r.Artifact)), Signature: schemas.Canonical(r.Signature),
		EvidenceID: []byte(r.EvidenceID), SourceRun: []byte(r.SourceRunID), Actor: []byte(r.Producer.ID), Lineage: []byte(r.Producer.Lineage),
		Score: []byte(r.Score), FailedChecks: []byte(strings.Join(r.FailedChecks, ",")),
	}
}

func (s *Sighting) texts() [6]*[]byte {
	return [...]*[]byte{&s.EvidenceID, &s.SourceRun, &s.Actor, &s.Lineage, &s.Score, &s.FailedChecks}
}

// sightings holds those of one signature: for each, its number, and its
// texts with a space after each, since none holds a space. A pattern's id may cover
// every evidence id, so a replay must keep them all. Compressed, they take about half.
type sightings struct {
	packed  [][]byte
	loose   []byte   // the latest
	origins []uint64 // apart, since they do not compress
}

const (
	// packAt is enough text to compress well, and little to hold for each group.
	packAt = 8 << 10
	// packAfter is the length of a ledger whose sightings take too little room to be worth the time.
	packAfter = 200_000
)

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
	s.origins = append(s.origins, one.Origin)
	loose := binary.AppendUvarint(s.loose, uint64(one.Seq))
	for _, text := range one.texts() {
		loose = append(append(loose, *text...), ' ')
	}
	s.loose = loose
	if len(s.loose) >= packAt && one.Seq > packAfter {
		block := packer().EncodeAll(s.loose, make([]byte, 0, packAt/2))
		s.packed, s.loose = append(s.packed, slices.Clone(block)), s.loose[:0]
		if cap(s.loose) > 2*packAt { // it was the first block
			s.loose = nil
		}
	}
}

// A place is where some sighting begins. Packing does not move it.
type place struct{ block, offset, number int }

func (s *sightings) end() place { return place{len(s.packed), len(s.loose), len(s.origins)} }

// from yields the sightings from a place on, without their signature. Each is good until the next.
func (s *sightings) from(at place) iter.Seq[*Sighting] {
	return func(yield func(*Sighting) bool) {
		var one Sighting
		var unpacked []byte
		for ; at.block <= len(s.packed); at.block, at.offset = at.block+1, 0 {
			text := s.loose
			if at.block < len(s.packed) {
				unpacked, _ = unpacker().DecodeAll(s.packed[at.block], unpacked[:0]) // add made it
				text = unpacked
			}
			for text = text[at.offset:]; len(text) > 0; at.number++ {
				text, one.Origin = one.read(text), s.origins[at.number]
				if !yield(&one) {
					return
				}
			}
		}
	}
}

// read sets s from the start of text, and returns the rest.
func (s *Sighting) read(text []byte) []byte {
	seq, size := binary.Uvarint(text)
	s.Seq, text = int64(seq), text[size:]
	for _, field := range s.texts() {
		end := bytes.IndexByte(text, ' ')
		*field, text = text[:end], text[end+1:]
	}
	return text
}
