// Package files reads users' files as text and writes files whole, and never
// inside a skill.
package files

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"evolve/contracts"
	"evolve/contracts/fault"
)

// NewReader returns r as UTF-8: a byte order mark is dropped, and UTF-16 that
// starts with one is converted. Other bytes pass unchanged, valid or not.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Decode is NewReader for bytes that are at hand, without its buffers.
func Decode(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

// ReadAll returns the text of r, and refuses more than limit bytes of it.
// name is for the message.
func ReadAll(r io.Reader, name string, limit int64) ([]byte, error) {
	return readAll(NewReader(r), name, limit, 0)
}

func readAll(r io.Reader, name string, limit, size int64) ([]byte, error) {
	text := bytes.NewBuffer(make([]byte, 0, min(size, limit)+bytes.MinRead))
	if _, err := text.ReadFrom(io.LimitReader(r, limit+1)); err != nil {
		return nil, err
	}
	if int64(text.Len()) > limit {
		return nil, fault.Refuse("input-too-large", "larger than the limit of %d bytes", limit).At(name, 0)
	}
	return text.Bytes(), nil
}

// Open opens a file or pipe for reading, and refuses a folder.
func Open(path string) (*os.File, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, fault.Refuse("input-not-file", "is a folder, and a file is needed here").At(path, 0)
	}
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.System, "input-not-found", "%w", fs.ErrNotExist).At(path, 0)
	}
	return f, err
}

// ReadFile returns the text of a file of at most limit bytes.
func ReadFile(path string, limit int64) ([]byte, error) { return readFile(path, limit, NewReader) }

// ReadBytes is ReadFile for a file that need not be text: nothing is converted.
func ReadBytes(path string, limit int64) ([]byte, error) {
	return readFile(path, limit, func(r io.Reader) io.Reader { return r })
}

func readFile(path string, limit int64, convert func(io.Reader) io.Reader) ([]byte, error) {
	f, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	return readAll(convert(f), path, limit, info.Size())
}

// Parse returns what parse makes of a file's text, and names the file in its refusal.
func Parse[T any](path string, limit int64, parse func([]byte) (T, error)) (value T, err error) {
	text, err := ReadFile(path, limit)
	if err != nil {
		return value, err
	}
	parsed, err := parse(text)
	if err != nil {
		return value, fault.InFile(err, path)
	}
	return parsed, nil
}

// Digest returns the digest of a file's bytes, as they are.
func Digest(path string) (contracts.Digest, error) {
	f, err := Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	return contracts.SumReader(f)
}
