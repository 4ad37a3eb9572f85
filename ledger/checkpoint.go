package ledger

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"

	"evolve/contracts/fault"
)

// MaxCheckpoint is the most bytes that a checkpoint may take.
const MaxCheckpoint = 64 << 10

// A Checkpoint pins a ledger's first entries. It is written as a signed note, as
// c2sp.org/tlog-checkpoint specifies:
//
//	evolve-ledger/<ledger id>
//	<entries>
//	<root of their tree, in base64>
//
//	— <key name> <key id and signature, in base64>
type Checkpoint struct {
	LedgerID string
	Size     int64
	Root     tlog.Hash
}

const originPrefix = "evolve-ledger/"

func (c Checkpoint) text() string {
	return fmt.Sprintf("%s%s\n%d\n%s\n", originPrefix, c.LedgerID, c.Size, c.Root)
}

// Sign returns c as a note signed by key. The same arguments give the same bytes.
func (c Checkpoint) Sign(key *SigningKey) ([]byte, error) {
	if key.signer == nil {
		return nil, errors.New("ledger: the zero SigningKey signs nothing")
	}
	return note.Sign(&note.Note{Text: c.text()}, key.signer)
}

// A SignedCheckpoint is a Checkpoint with signatures that have yet to be checked.
type SignedCheckpoint struct {
	Checkpoint
	// Note is the one spelling of it.
	Note []byte
	// Signatures counts its signers: the ledger's own, and any witnesses.
	Signatures int
}

// ParseCheckpoint reads a checkpoint, and forgives what editors and shells do to
// one: other line ends, spare space, and a dash that went through a code page.
func ParseCheckpoint(text []byte) (SignedCheckpoint, error) {
	var lines []string
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	malformed := func(why string) (SignedCheckpoint, error) {
		return SignedCheckpoint{}, fault.Refuse("checkpoint-invalid", "is not a checkpoint: %s", why).
			WithHint("give the text that `evolve checkpoint` printed, not its JSON form")
	}
	if len(lines) == 0 || !strings.HasPrefix(lines[0], originPrefix) {
		return malformed("it does not start with " + originPrefix)
	} else if len(lines) < 4 {
		return malformed("it is cut short")
	}
	var c SignedCheckpoint
	c.LedgerID = strings.TrimPrefix(lines[0], originPrefix)
	if c.Size, _ = strconv.ParseInt(lines[1], 10, 64); c.Size < 1 || strconv.FormatInt(c.Size, 10) != lines[1] {
		return malformed("its second line is not a number of entries")
	}
	if c.Root, _ = tlog.ParseHash(lines[2]); c.Root.String() != lines[2] {
		return malformed("its third line is not a hash")
	}
	c.Note, c.Signatures = []byte(c.text()+"\n"), len(lines)-3
	for _, line := range lines[3:] {
		words := strings.Split(line, " ")
		if _, err := base64.StdEncoding.Strict().DecodeString(words[len(words)-1]); err != nil || len(words) != 3 {
			return malformed("something other than a signature follows the hash")
		}
		c.Note = fmt.Appendf(c.Note, "— %s %s\n", words[1], words[2])
	}
	if _, err := note.Open(c.Note, nil); !unsigned(err) {
		return malformed("it is not a well-formed signed note")
	}
	return c, nil
}

func unsigned(err error) bool {
	_, ok := errors.AsType[*note.UnverifiedNoteError](err)
	return ok
}

// SignedBy returns the first of keys that signed c, or nil if c names none of
// them. A signature that names one and does not hold is an error.
func (c SignedCheckpoint) SignedBy(keys ...*Key) (*Key, error) {
	for _, key := range keys {
		if key.verifier == nil {
			continue
		}
		if _, err := note.Open(c.Note, note.VerifierList(key.verifier)); err == nil {
			return key, nil
		} else if !unsigned(err) {
			return nil, fault.New(fault.Broken, "signature-invalid", "the checkpoint's signature does not hold: it was changed after signing")
		}
	}
	return nil, nil
}

// Check proves that a ledger extends c, given its tree with a root at c.Size.
func (c Checkpoint) Check(ledgerID string, entries int64, tree *Tree) error {
	mismatch := func(format string, args ...any) error {
		return fault.New(fault.Broken, "checkpoint-mismatch", format, args...).
			WithHint("if this is the right checkpoint, trust this history no further")
	}
	switch root, _ := tree.Root(c.Size); {
	case ledgerID != c.LedgerID:
		return mismatch("the checkpoint is of another ledger than %s, or the ledger was replaced", ledgerID)
	case entries < c.Size:
		return mismatch("the checkpoint covers %d entries and the ledger has %d: it was cut short, or is an older copy", c.Size, entries)
	case root != c.Root:
		return mismatch("the first %d entries are not the ones that the checkpoint covers: the history was rewritten", c.Size)
	}
	return nil
}
