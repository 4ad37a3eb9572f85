package bundle

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"strings"

	"github.com/klauspost/compress/zstd"

	"evolve/contracts/fault"
	"evolve/ledger"
)

// A bundle's text may be one longest line plus this many times the compressed
// bytes so far. Real ledgers shrink five to twenty times.
const maxRatio = 1000

// A Reader streams a bundle in bounded memory. Scan [Reader.Lines] to Head, then
// call [Reader.Finish]; nothing is verified until that has succeeded.
type Reader struct {
	Head ledger.Head
	file *sealed
	text *bufio.Reader
}

func invalid(format string, args ...any) *fault.Error {
	return fault.New(fault.Broken, "bundle-invalid", format, args...).
		WithHint("get another copy, and move it as a binary file; `evolve export` makes one")
}

// NewReader reads the start of a bundle.
func NewReader(r io.Reader) (*Reader, error) {
	file := &sealed{r: bufio.NewReaderSize(r, 128<<10), sum: sha256.New()}
	// Without goroutines of its own, the decoder needs no closing.
	z, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	if err != nil {
		return nil, err
	}
	b := &Reader{file: file, text: bufio.NewReader(&inflater{z: z, file: file})}
	line, _ := b.text.ReadSlice('\n')
	var last []byte
	_, err = fmt.Sscanf(string(line), headerFormat, &b.Head.Seq, &b.Head.Size, &last)
	switch {
	case file.failed != nil:
		return nil, file.failed
	case err == nil && b.Head.Hash.UnmarshalText(last) == nil && string(line) == header(b.Head) && b.Head.Seq > 0 && b.Head.Size > 0:
		return b, nil
	case bytes.HasPrefix(line, []byte("evolve-bundle/")) && !bytes.HasPrefix(line, []byte("evolve-bundle/v1 ")):
		return nil, invalid("this program reads bundles of version 1 only").WithHint("use the release of evolve that wrote it, or a later one")
	}
	return nil, invalid("it is not a bundle, or it is damaged or cut short")
}

// Lines returns the ledger's bytes. Read exactly Head.Size of them.
func (b *Reader) Lines() io.Reader {
	if b.text == nil {
		return strings.NewReader("")
	}
	return b.text
}

// Finish checks the rest of the file against the lines' tree, which must have a
// root at Head.Seq. It returns the key that signed them; whose key that is, a
// bundle cannot say.
func (b *Reader) Finish(ledgerID string, tree *ledger.Tree) (*ledger.Key, error) {
	rest, err := io.ReadAll(io.LimitReader(b.Lines(), ledger.MaxCheckpoint))
	if err != nil {
		return nil, err
	}
	keyLine, note, _ := strings.Cut(string(rest), "\n")
	key, badKey := ledger.ParseKey(strings.TrimPrefix(keyLine, keyPrefix))
	c, badNote := ledger.ParseCheckpoint([]byte(note))
	if badKey != nil || badNote != nil || c.Signatures != 1 || string(rest) != trailer(key, c.Note) || len(rest) == ledger.MaxCheckpoint {
		return nil, invalid("its entries are not followed by exactly a key and a checkpoint")
	}
	if signer, _ := c.SignedBy(key); signer == nil {
		return nil, invalid("its signature does not hold")
	}
	if c.Size != b.Head.Seq || c.Check(ledgerID, b.Head.Seq, tree) != nil {
		return nil, invalid("its entries are not the ones that were signed")
	}
	if !b.file.intact() {
		return nil, invalid("it does not end with its own checksum: bytes were changed, added or lost")
	}
	return key, nil
}

// sealed reads and hashes all of a file but the seal at its end.
type sealed struct {
	r      *bufio.Reader
	sum    hash.Hash
	read   int64
	failed error // the system's fault, not the bundle's
}

func (s *sealed) Read(p []byte) (int, error) {
	ahead, err := s.r.Peek(min(len(p)+sealSize, s.r.Size()))
	if err != nil && !errors.Is(err, io.EOF) {
		s.failed = err
		return 0, err
	}
	if len(ahead) <= sealSize {
		return 0, err
	}
	n := copy(p, ahead[:len(ahead)-sealSize])
	s.sum.Write(p[:n])
	s.read += int64(n)
	return s.r.Discard(n)
}

func (s *sealed) intact() bool {
	rest, _ := s.r.Peek(sealSize + 1)
	return bytes.Equal(rest, seal(s.sum))
}

// An inflater decompresses within maxRatio, and says whose fault an error is.
type inflater struct {
	z    io.Reader
	file *sealed
	read int64
}

func (f *inflater) Read(p []byte) (int, error) {
	n, err := f.z.Read(p)
	f.read += int64(n)
	switch {
	case f.file.failed != nil:
		return 0, f.file.failed
	case f.read > ledger.MaxLine+maxRatio*f.file.read:
		return 0, invalid("it expands more than %d times, which no ledger does", maxRatio)
	case err != nil && !errors.Is(err, io.EOF):
		return 0, invalid("it is damaged, cut short or has bytes added: %v", err)
	}
	return n, err
}
