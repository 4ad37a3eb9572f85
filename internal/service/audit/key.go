package audit

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"evolve/contracts/fault"
	"evolve/internal/files"
	"evolve/ledger"
)

// ReadSigningKey reads the secret key in a file.
func ReadSigningKey(path string) (*ledger.SigningKey, error) {
	if strings.HasPrefix(strings.TrimSpace(path), "PRIVATE+KEY+") {
		return nil, fault.Refuse("key-invalid", "--signing-key takes a file, since other users can see a command line")
	}
	key, err := files.Parse(path, ledger.MaxCheckpoint, func(text []byte) (*ledger.SigningKey, error) { return ledger.ParseSigningKey(string(text)) })
	if errors.Is(err, fs.ErrNotExist) || fault.Is(err, "key-invalid") {
		return nil, fault.From(err).WithHint("`evolve key --new FILE` makes a key")
	}
	return key, err
}

// OwnKey returns the public half of a store's key, or nil if it has none to read.
func OwnKey(root string) *ledger.Key {
	if key, err := ReadSigningKey(filepath.Join(root, ledger.KeyFile)); err == nil {
		return key.Public
	}
	return nil
}
