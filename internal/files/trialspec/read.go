package trialspec

import (
	"evolve/contracts/fault"
	"evolve/internal/files"
)

// ReadFile reads one of a trial's JSON files with read, and names the file in any refusal.
func ReadFile[T any](path string, limit int64, read func([]byte) (*T, error)) (*T, error) {
	text, err := files.ReadFile(path, limit)
	if err != nil {
		return nil, err
	}
	v, err := read(text)
	if err != nil {
		f := fault.From(err)
		return nil, f.At(path, f.Line)
	}
	return v, nil
}
