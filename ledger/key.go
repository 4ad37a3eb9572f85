package ledger

import (
	"crypto/ed25519"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"io"
	"strings"

	"golang.org/x/mod/sumdb/note"

	"evolve/contracts/fault"
)

// KeyFile holds a ledger's own signing key.
const KeyFile = "signing.key"

// A Key checks signatures. It is public, and is written NAME+ID+BASE64.
type Key struct {
	verifier note.Verifier
	text     string
}

// String returns the one spelling of k.
func (k *Key) String() string { return k.text }

// ParseKey reads a verifier key.
func ParseKey(text string) (*Key, error) {
	text = strings.TrimSpace(text)
	verifier, err := note.NewVerifier(text)
	if err != nil {
		return nil, fault.Refuse("key-invalid", "is not a verifier key").WithHint("the signer gets theirs from `evolve key`")
	}
	raw, _ := base64.StdEncoding.DecodeString(strings.SplitN(text, "+", 3)[2]) // NewVerifier has read it
	return &Key{verifier, fmt.Sprintf("%s+%08x+%s", verifier.Name(), verifier.KeyHash(), base64.StdEncoding.EncodeToString(raw))}, nil
}

// A SigningKey signs checkpoints. It is secret, and is written PRIVATE+KEY+NAME+ID+BASE64.
type SigningKey struct {
	Public *Key
	signer note.Signer
}

// ParseSigningKey reads an Ed25519 key in the form of golang.org/x/mod/sumdb/note.
func ParseSigningKey(text string) (*SigningKey, error) {
	text = strings.TrimSpace(text)
	signer, err := note.NewSigner(text)
	if err != nil {
		return nil, fault.Refuse("key-invalid", "is not a signing key")
	}
	raw, _ := base64.StdEncoding.DecodeString(strings.SplitN(text, "+", 5)[4]) // NewSigner has read it
	public, err := note.NewEd25519VerifierKey(signer.Name(), ed25519.NewKeyFromSeed(raw[1:]).Public().(ed25519.PublicKey))
	if err != nil {
		return nil, err
	}
	key, err := ParseKey(public)
	return &SigningKey{key, signer}, err
}

// GenerateKey writes a new signing key to w.
func GenerateKey(w io.Writer, name string) error {
	secret, _, err := note.GenerateKey(rand.Reader, name)
	if err == nil {
		_, err = fmt.Fprintln(w, secret)
	}
	return err
}

// CreateKey makes the ledger's own key: owner-only, durable, and whole or absent.
// The caller holds the Lock, and has seen that there is none.
func CreateKey(dir FS, ledgerID string) error {
	return createDurably(dir, KeyFile, func(w io.Writer) error { return GenerateKey(w, originPrefix+ledgerID) })
}
