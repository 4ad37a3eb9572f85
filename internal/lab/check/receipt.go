package check

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/oklog/ulid/v2"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/cli/version"
	"evolve/internal/files"
	"evolve/schemas"
)

const (
	receiptKind     = "evolve-lab-check"
	maxReceiptBytes = 64 << 20
)

// resultLimits bound the results that are read back, in a receipt or a baseline.
var resultLimits = schemas.Limits{Values: 3_000_000, Objects: 200_000, Keys: 1000}

// A Receipt is one result, with what it was of and how it was reached, under a
// digest. The digest exposes damage and careless edits. It is no signature:
// to bind someone who could recompute it, keep it elsewhere, or use the ledger.
type Receipt struct {
	SchemaVersion int              `json:"schema_version"`
	Kind          string           `json:"kind"`
	RunID         string           `json:"run_id"`
	ToolVersion   string           `json:"tool_version"`
	Timestamp     time.Time        `json:"timestamp"`
	Configuration Configuration    `json:"configuration"`
	Result        *Result          `json:"result"`
	Digest        contracts.Digest `json:"receipt_digest,omitzero"` // of the canonical JSON of all the rest
}

// Configuration is the options, beyond those in the result, that shaped it.
type Configuration struct {
	MaxIterations int  `json:"max_iterations"`
	Publish       bool `json:"publish"`
	Apply         bool `json:"apply"`
}

// WriteReceipt seals r in a new file under dir, and notes that file in r.
func WriteReceipt(dir string, r *Result, o Options) error {
	receipt := Receipt{
		SchemaVersion: schemas.Version, Kind: receiptKind, RunID: ulid.Make().String(), ToolVersion: version.String(),
		Timestamp: time.Now().UTC().Truncate(time.Second), Configuration: Configuration{o.MaxIterations, o.Publish, o.Apply}, Result: r,
	}
	receipt.Digest = contracts.DigestOf(receipt)
	data, err := json.Marshal(receipt, jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	name := filepath.Join(dir, fmt.Sprintf("check-%.100s-%s.json", r.Name, receipt.RunID))
	if err := files.CreateFile(name, 0o644, files.Bytes(append(data, '\n'))); err != nil {
		return err
	}
	r.Receipt = filepath.ToSlash(name)
	return nil
}

// ReadReceipt reads a receipt and reports whether its digest still fits. The
// digest covers every member of the file, known to this version or not, and
// survives reformatting.
func ReadReceipt(name string) (r *Receipt, intact bool, err error) {
	text, err := files.ReadFile(name, maxReceiptBytes)
	if err != nil {
		return nil, false, err
	}
	if err := resultLimits.Check(text); err != nil {
		return nil, false, fault.Refuse("not-a-receipt", "%v", err).At(name, 0)
	}
	var members map[string]jsontext.Value
	if err := json.Unmarshal(text, &members); err != nil {
		return nil, false, fault.Refuse("not-a-receipt", "is not a JSON object with distinct keys").At(name, 0)
	}
	if members["receipt_digest"] == nil {
		return nil, false, fault.Refuse("not-a-receipt", "has no receipt_digest").At(name, 0).
			WithHint("receipts are written by `evolve-lab check --receipt-dir DIR`")
	}
	delete(members, "receipt_digest")
	r = &Receipt{}
	wellFormed := json.Unmarshal(text, r) == nil && r.Kind == receiptKind && r.Result != nil
	stated, _ := contracts.ParseDigest(string(r.Digest))
	return r, wellFormed && stated == contracts.DigestOf(members), nil
}
