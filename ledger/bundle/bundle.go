// Package bundle is a whole ledger in one signed file. The file is a Zstandard
// stream, so `zstd -dc` shows what it holds:
//
//	evolve-bundle/v1 <entries> <bytes> <hash of the last line>
//	<the ledger's lines>
//	key <verifier key>
//	<the checkpoint of those lines>
//
// That text has one spelling. After it comes a skippable frame with the SHA-256
// of the compressed bytes, since decompressors overlook some changes to those.
package bundle

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"hash"
	"io"
	"io/fs"

	"github.com/klauspost/compress/zstd"

	"evolve/ledger"
)

const (
	headerFormat = "evolve-bundle/v1 %d %d %s\n"
	keyPrefix    = "key "
	// sealPrefix starts a skippable frame of 32 bytes.
	sealPrefix = "\x50\x2a\x4d\x18\x20\x00\x00\x00"
	sealSize   = len(sealPrefix) + sha256.Size
	// maxWindow bounds the memory that decompressing takes.
	maxWindow = 8 << 20
)

func header(h ledger.Head) string { return fmt.Sprintf(headerFormat, h.Seq, h.Size, h.Hash) }

func trailer(key *ledger.Key, note []byte) string {
	return keyPrefix + key.String() + "\n" + string(note)
}

func seal(sum hash.Hash) []byte { return sum.Sum([]byte(sealPrefix)) }

// A Writer makes a bundle. The same entries and key give the same bytes.
type Writer struct {
	file io.Writer
	sum  hash.Hash
	zstd *zstd.Encoder
	text *bufio.Writer
}

// NewWriter starts the bundle of the ledger that ends at head. Call Close.
func NewWriter(w io.Writer, head ledger.Head) (*Writer, error) {
	sum := sha256.New()
	// Nothing is left to a default that depends on the machine.
	z, err := zstd.NewWriter(io.MultiWriter(w, sum), zstd.WithEncoderLevel(zstd.SpeedFastest),
		zstd.WithEncoderConcurrency(2), zstd.WithWindowSize(1<<20), zstd.WithEncoderCRC(false))
	if err != nil {
		return nil, err
	}
	text := bufio.NewWriterSize(z, 128<<10)
	_, err = text.WriteString(header(head))
	return &Writer{file: w, sum: sum, zstd: z, text: text}, err
}

// Add writes the next entry.
func (w *Writer) Add(e *ledger.Entry) error {
	if w.text == nil {
		return fs.ErrClosed
	}
	return e.Write(w.text)
}

// Sign ends the bundle with the checkpoint of its entries.
func (w *Writer) Sign(c ledger.Checkpoint, key *ledger.SigningKey) error {
	if w.text == nil {
		return fs.ErrClosed
	}
	note, err := c.Sign(key)
	if err != nil {
		return err
	}
	_, _ = w.text.WriteString(trailer(key.Public, note)) // Flush reports a failure
	if err := w.text.Flush(); err != nil {
		return err
	}
	if err := w.zstd.Close(); err != nil {
		return err
	}
	_, err = w.file.Write(seal(w.sum))
	return err
}

// Close waits for the compressor, and writes nothing more.
func (w *Writer) Close() {
	if w.zstd != nil {
		w.zstd.Reset(nil)
	}
}
