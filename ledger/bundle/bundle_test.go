package bundle

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"
	"time"

	"github.com/klauspost/compress/zstd"

	"evolve/contracts/fault"
	"evolve/ledger"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newKey() *ledger.SigningKey {
	var secret strings.Builder
	must(0, ledger.GenerateKey(&secret, "test"))
	return must(ledger.ParseSigningKey(secret.String()))
}

func newLedger(t testing.TB, entries int) *ledger.Reader {
	dir := ledger.Dir(t.TempDir())
	must(0, ledger.Create(dir))
	w := must(ledger.OpenWriter(t.Context(), dir))
	t.Cleanup(func() { must(0, w.Close()) })
	for range entries - 1 {
		must(w.Stage("note", "", 1, []byte(`{"n":1}`), time.Now()))
	}
	must(0, w.Commit())
	return &w.Reader
}

func write(log *ledger.Reader, key *ledger.SigningKey) []byte {
	var file bytes.Buffer
	ctx, head := context.Background(), log.Head()
	w, tree := must(NewWriter(&file, head)), ledger.NewTree(head.Seq)
	defer w.Close()
	must(0, ledger.ScanTree(ctx, log.From(ledger.Head{}), ledger.Head{}, head, tree, nil, func(e *ledger.Entry, _ *int, _ int) error { return w.Add(e) }))
	root, _ := tree.Root(head.Seq)
	must(0, w.Sign(ledger.Checkpoint{LedgerID: must(log.ID(ctx)), Size: head.Seq, Root: root}, key))
	return file.Bytes()
}

func verify(file io.Reader) (*ledger.Key, error) {
	b, err := NewReader(file)
	if err != nil {
		return nil, err
	}
	tree, id := ledger.NewTree(b.Head.Seq), ""
	err = ledger.ScanTree(context.Background(), b.Lines(), ledger.Head{}, b.Head, tree, nil, func(e *ledger.Entry, _ *int, _ int) (err error) {
		if e.Seq == 1 {
			id, err = ledger.Identity(e)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return b.Finish(id, tree)
}

var (
	decoder = must(zstd.NewReader(nil))
	encoder = must(zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest)))
)

func unpack(file []byte) []byte { return must(decoder.DecodeAll(file, nil)) }

// sealUp ends compressed bytes with the right checksum, as anyone can.
func sealUp(frames []byte) []byte {
	sum := sha256.New()
	sum.Write(frames)
	return slices.Concat(frames, seal(sum))
}

func pack(text []byte) []byte { return sealUp(encoder.EncodeAll(text, nil)) }

func fails(t *testing.T, file []byte, format string, args ...any) {
	t.Helper()
	if _, err := verify(bytes.NewReader(file)); err == nil || fault.From(err).Exit != fault.Broken {
		t.Fatalf(format+": got %v, want a bundle that does not verify", append(args, err)...)
	}
}

func TestTheSameLedgerGivesTheSameBytesOnAnyMachine(t *testing.T) {
	log, key := newLedger(t, 12_000), newKey()
	want := write(log, key)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, processors := range []int{1, 8} {
		runtime.GOMAXPROCS(processors)
		if !bytes.Equal(write(log, key), want) {
			t.Errorf("it differs on %d processors", processors)
		}
	}
	if signer := must(verify(iotest.HalfReader(bytes.NewReader(want)))); signer.String() != key.Public.String() {
		t.Errorf("signed by %s", signer)
	}
}

func TestAnyChangeToTheFileFails(t *testing.T) {
	good := write(newLedger(t, 3), newKey())
	for bit := range 8 * len(good) {
		if bit >= 8*16 && bit%8 != bit/8%8 { // every bit of the frame's header, which a decompressor partly ignores
			continue
		}
		file := bytes.Clone(good)
		file[bit/8] ^= 1 << (bit % 8)
		fails(t, file, "bit %d changed", bit)
	}
	for size := range good {
		fails(t, good[:size], "cut to %d bytes", size)
	}
	for _, more := range [][]byte{{0}, {'\n'}, good, good[len(good)-sealSize:], []byte("\x50\x2a\x4d\x18\x00\x00\x00\x00")} {
		fails(t, slices.Concat(good, more), "%.8q added", more)
	}
}

func TestAnyChangeToTheTextFails(t *testing.T) {
	log := newLedger(t, 2)
	good := unpack(write(log, newKey()))
	must(verify(bytes.NewReader(pack(good))))
	for i := range good {
		for _, bit := range []byte{0x01, 0x20} { // a neighbouring digit, and the other letter case
			fails(t, pack(slices.Concat(good[:i], []byte{good[i] ^ bit}, good[i+1:])), "byte %d changed", i)
		}
		fails(t, pack(slices.Concat(good[:i], good[i+1:])), "byte %d removed", i)
		fails(t, pack(slices.Concat(good[:i+1], []byte("\r"), good[i+1:])), "a byte added after %d", i)
	}
	other := slices.Collect(bytes.Lines(unpack(write(log, newKey()))))
	fails(t, pack(slices.Concat(good, other[len(other)-1])), "a second signature")
	theirs := unpack(write(newLedger(t, 2), newKey()))
	cut := func(text []byte) int { return bytes.LastIndex(text, []byte("\n"+keyPrefix)) }
	fails(t, pack(slices.Concat(good[:cut(good)], theirs[cut(theirs):])), "another ledger's checkpoint")
}

func TestBombsAreRefusedEarly(t *testing.T) {
	start := encoder.EncodeAll([]byte(header(ledger.Head{Seq: 1, Size: 1 << 50})), nil)
	for _, filler := range []string{"a", "\n"} {
		bomb := slices.Concat(start, bytes.Repeat(encoder.EncodeAll(bytes.Repeat([]byte(filler), 8<<20), nil), 1<<10))
		file := bytes.NewReader(bomb)
		if _, err := verify(file); err == nil || fault.From(err).Exit != fault.Broken {
			t.Errorf("8 GiB of %q: %v", filler, err)
		}
		b := must(NewReader(bytes.NewReader(bomb)))
		if n, err := io.Copy(io.Discard, b.Lines()); !fault.Is(err, "bundle-invalid") || n > 2*ledger.MaxLine {
			t.Errorf("it gave %d bytes, then %v", n, err)
		}
	}
	fails(t, sealUp([]byte("\x28\xb5\x2f\xfd\x00\xa0\x01\x00\x00")), "a window of 1 GiB")
}

func TestAFailingDiskIsNotABadBundle(t *testing.T) {
	good := write(newLedger(t, 9000), newKey())
	for _, size := range []int{0, len(good) / 2, len(good)} {
		_, err := verify(io.MultiReader(bytes.NewReader(good[:size]), iotest.ErrReader(syscall.EIO)))
		if !errors.Is(err, syscall.EIO) || fault.From(err).Exit != fault.System {
			t.Errorf("after %d bytes: %v", size, err)
		}
	}
}

// The input is tried as a file, and as the text inside one.
func FuzzBundle(f *testing.F) {
	file := must(os.ReadFile("testdata/small.bundle"))
	text := unpack(file)
	f.Add(file)
	f.Add(text)
	f.Fuzz(func(t *testing.T, input []byte) {
		for _, file := range [][]byte{input, sealUp(input[:max(0, len(input)-sealSize)]), pack(input)} {
			if _, err := verify(bytes.NewReader(file)); err == nil && !bytes.Equal(unpack(file), text) {
				t.Fatalf("another text verifies: %q", unpack(file))
			} else if err != nil && fault.From(err).Exit != fault.Broken {
				t.Fatal(err)
			}
		}
	})
}
