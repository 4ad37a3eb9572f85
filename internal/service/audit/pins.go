package audit

import (
	"os"
	"slices"

	"evolve/contracts/fault"
	"evolve/internal/files"
	"evolve/internal/state/replay"
	"evolve/ledger"
)

// Pins are what the verifier knows from elsewhere. Without them a history can
// show only that it agrees with itself.
type Pins struct {
	keys        []*ledger.Key // any of them may have signed
	checkpoints []pinned      // the history must extend them all
}

type pinned struct {
	ledger.SignedCheckpoint
	file string
}

// ReadPins reads verifier keys, each as text or in a file, and checkpoint files.
func ReadPins(keys, checkpoints []string) (p Pins, err error) {
	for _, arg := range keys {
		key, err := readKey(arg)
		if err != nil {
			return p, err
		}
		p.keys = append(p.keys, key)
	}
	for _, path := range checkpoints {
		c, err := files.Parse(path, ledger.MaxCheckpoint, ledger.ParseCheckpoint)
		if err != nil {
			return p, err
		}
		p.checkpoints = append(p.checkpoints, pinned{c, path})
	}
	return p, nil
}

// PinCheckpoint pins one checkpoint, given as text.
func PinCheckpoint(text []byte) (Pins, error) {
	c, err := ledger.ParseCheckpoint(text)
	return Pins{checkpoints: []pinned{{SignedCheckpoint: c}}}, err
}

// Empty reports whether nothing is pinned.
func (p Pins) Empty() bool { return len(p.keys)+len(p.checkpoints) == 0 }

// readKey never echoes an argument that names no file: it may be a secret key.
func readKey(arg string) (*ledger.Key, error) {
	if key, err := ledger.ParseKey(arg); err == nil {
		return key, nil
	}
	if _, err := os.Stat(arg); err != nil {
		return nil, fault.Refuse("key-invalid", "--key is neither a verifier key nor a file").WithHint("the signer gets theirs from `evolve key`")
	}
	return files.Parse(arg, ledger.MaxCheckpoint, func(text []byte) (*ledger.Key, error) { return ledger.ParseKey(string(text)) })
}

// Tree returns a tree with all the roots that Check needs, and those at sizes.
// It is nil if there are none, since hashing the leaves costs as much as the chain.
func (p Pins) Tree(sizes ...int64) *ledger.Tree {
	for _, c := range p.checkpoints {
		sizes = append(sizes, c.Size)
	}
	if len(sizes) == 0 {
		return nil
	}
	return ledger.NewTree(sizes...)
}

// An Extension is a checkpoint that a history extends.
type Extension struct {
	File    string `json:"file"`
	Entries int64  `json:"entries"`
	// Signer is empty if no key at hand signed it. Its hash binds all the same.
	Signer string `json:"signer,omitzero"`
}

// Check proves that a history extends every checkpoint. If keys are pinned, one
// of them must have signed each. Otherwise signatures are tried with own, the key
// that came with the history, which may be nil.
func (p Pins) Check(h *replay.History, tree *ledger.Tree, own *ledger.Key) (all []Extension, err error) {
	keys := p.keys
	if len(keys) == 0 && own != nil {
		keys = []*ledger.Key{own}
	}
	for _, c := range p.checkpoints {
		signer, err := c.SignedBy(keys...)
		if err == nil && signer == nil && len(p.keys) > 0 {
			err = wrongSigner()
		}
		if err == nil {
			err = c.Check(h.LedgerID, h.Head.Seq, tree)
		}
		if fault.Is(err, "checkpoint-mismatch") {
			fault.From(err).Hint += "; `evolve restore BUNDLE --checkpoint FILE` takes only a copy that extends it"
		}
		if err != nil {
			return nil, fault.From(err).At(c.file, 0)
		}
		all = append(all, Extension{File: c.file, Entries: c.Size})
		if signer != nil {
			all[len(all)-1].Signer = signer.String()
		}
	}
	return all, nil
}

// checkSigner refuses a key other than the pinned ones, if there are any.
func (p Pins) checkSigner(key *ledger.Key) error {
	if len(p.keys) > 0 && !slices.ContainsFunc(p.keys, func(k *ledger.Key) bool { return k.String() == key.String() }) {
		return wrongSigner()
	}
	return nil
}

func wrongSigner() error {
	return fault.New(fault.Broken, "signer-mismatch", "it is not signed by a key that --key gives").
		WithHint("if the ledger's owner tells you of a new key, give --key once for each")
}
