package ledger_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"evolve/contracts/fault"
	"evolve/internal/files"
	"evolve/ledger"
)

// The tree is held against tlog's own, over several of a scan's chunks.
func TestEveryRootIsThatOfRFC6962(t *testing.T) {
	const entries = 1100
	f := newFolder(t, 1)
	must(f.append(entries-1, 3000))
	var stored []tlog.Hash
	hashes := tlog.HashReaderFunc(func(indexes []int64) (found []tlog.Hash, _ error) {
		for _, i := range indexes {
			found = append(found, stored[i])
		}
		return found, nil
	})
	var every []int64
	for line := range bytes.Lines(f.read(ledger.LogFile)) {
		stored = append(stored, must(tlog.StoredHashes(int64(len(every)), line[:len(line)-1], hashes))...)
		every = append(every, int64(len(every)+1))
	}
	r := must(ledger.Open(t.Context(), f))
	defer r.Close()
	for _, sizes := range [][]int64{every, {entries}, {1024}, {1}, {entries, 333, 512, 333}} {
		tree := ledger.NewTree(append(sizes, entries+1)...)
		check(ledger.ScanTree(t.Context(), r.From(ledger.Head{}), ledger.Head{}, r.Head(), tree, nil, func(*ledger.Entry, *int, int) error { return nil }))
		for _, size := range sizes {
			if root, ok := tree.Root(size); !ok || root != must(tlog.TreeHash(size, hashes)) {
				t.Fatalf("the root of %d entries is wrong", size)
			}
		}
		if _, ok := tree.Root(entries + 1); ok {
			t.Error("there is a root beyond the end")
		}
	}
}

// signed returns the same checkpoint every time, so that a fuzzer's findings stay valid.
func signed() ([]byte, *ledger.Key) {
	secret, _, err := note.GenerateKey(strings.NewReader(strings.Repeat("\xfb", 32)), "test")
	check(err)
	key := must(ledger.ParseSigningKey(secret + "\r\n"))
	return must(ledger.Checkpoint{LedgerID: "01ARYZ6S41TSV4RRFFQ69G5FAV", Size: 12, Root: tlog.RecordHash(nil)}.Sign(key)), key.Public
}

func TestACheckpointReadsAsPeopleSaveIt(t *testing.T) {
	good, key := signed()
	if n, err := note.Open(good, note.VerifierList(must(note.NewVerifier(key.String())))); err != nil || !strings.HasPrefix(n.Text, "evolve-ledger/01ARYZ6S41TSV4RRFFQ69G5FAV\n12\n") {
		t.Fatalf("another reader of signed notes: %v", err)
	}
	crlf := bytes.ReplaceAll(good, []byte("\n"), []byte("\r\n"))
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	witness, _, err := note.GenerateKey(nil, "witness")
	check(err)
	body, _, _ := bytes.Cut(good, []byte("\n\n"))
	cosigned := must(note.Sign(&note.Note{Text: string(body) + "\n"}, must(note.NewSigner(witness))))
	for name, text := range map[string][]byte{
		"git on Windows":       crlf,
		"Notepad":              append([]byte("\uFEFF"), crlf...),
		"PowerShell":           must(utf16.Bytes(crlf)),
		"and its code page":    must(utf16.Bytes(must(charmap.CodePage437.NewDecoder().Bytes(crlf)))),
		"ASCII":                bytes.Replace(good, []byte("—"), []byte("???"), 1),
		"a shell's $(...)":     bytes.TrimSpace(good),
		"indented in a page":   fmt.Appendf(nil, "\n  %s\n\n", bytes.ReplaceAll(good, []byte("\n"), []byte("\n  "))),
		"with a witness first": append(cosigned, good[len(body)+2:]...),
	} {
		c, err := ledger.ParseCheckpoint(must(files.ReadAll(bytes.NewReader(text), name, ledger.MaxCheckpoint)))
		if err != nil || c.Size != 12 || must(c.SignedBy(key)) != key {
			t.Errorf("%s: %v", name, err)
		}
	}
	for _, text := range [][]byte{nil, body, append(good[:len(good):len(good)], good...), []byte(`{"status":"CHECKPOINT"}`)} {
		if _, err := ledger.ParseCheckpoint(text); !fault.Is(err, "checkpoint-invalid") {
			t.Errorf("%q: %v", text, err)
		}
	}
}

// holds fails the test if text passes for signed and is not the checkpoint that was.
func holds(t *testing.T, text, good []byte, key *ledger.Key) {
	c, err := ledger.ParseCheckpoint(text)
	if err != nil {
		return
	}
	if again, err := ledger.ParseCheckpoint(c.Note); err != nil || !bytes.Equal(again.Note, c.Note) {
		t.Fatalf("%q does not read back: %v", c.Note, err)
	}
	if signer, _ := c.SignedBy(key); signer != nil && c.Checkpoint != must(ledger.ParseCheckpoint(good)).Checkpoint {
		t.Fatalf("%q passes for signed", text)
	}
}

func TestNoChangedBitSignsAnotherCheckpoint(t *testing.T) {
	good, key := signed()
	for bit := range 8 * len(good) {
		text := bytes.Clone(good)
		text[bit/8] ^= 1 << (bit % 8)
		holds(t, text, good, key)
	}
}

func FuzzCheckpoint(f *testing.F) {
	good, key := signed()
	f.Add(good)
	f.Add([]byte(key.String()))
	f.Fuzz(func(t *testing.T, text []byte) {
		holds(t, text, good, key)
		if k, err := ledger.ParseKey(string(text)); err == nil && must(ledger.ParseKey(k.String())).String() != k.String() {
			t.Fatalf("%q does not read back", k)
		}
	})
}
