package wide

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"evolve/ledger"
	"evolve/ledger/bundle"
)

func writeFiles(t *testing.T, dir string, r reader) {
	all := smallFiles()
	all[r.file] = r.text
	for name, text := range all {
		if err := writeFile(filepath.Join(dir, name), text); err != nil {
			t.Fatal(err)
		}
	}
}

// writeFile streams, since the system counts this process's peak memory as its child's.
func writeFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	defer f.Close()
	out := bufio.NewWriter(f)
	front, rest, _ := strings.Cut(text, "«")
	part, back, _ := strings.Cut(rest, "»")
	part, count, _ := strings.Cut(part, "×")
	times, _ := strconv.Atoi(count)
	fmt.Fprint(out, front)
	for n, written := 0, 0; part != "" && written < *size && (times == 0 || n < times); n++ {
		more, _ := out.WriteString(strings.ReplaceAll(part, "№", strconv.Itoa(n))) // Flush reports a failure
		written += max(more, 1)
	}
	fmt.Fprint(out, back)
	return out.Flush()
}

// bundleUp makes wide.bundle, in which the named file is the payload of a contract.
// An audit reads that entry long before it would find that the checkpoint is wrong.
func bundleUp(t *testing.T, dir, payloadFile string) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	payload, err := os.ReadFile(filepath.Join(dir, payloadFile))
	must(err)
	must(ledger.Create(ledger.Dir(dir)))
	log, err := ledger.OpenWriter(t.Context(), ledger.Dir(dir))
	must(err)
	defer log.Close()
	_, err = log.Stage("contract", "run-wide", 1, payload, time.Now())
	must(errors.Join(err, log.Commit()))
	file, err := os.Create(filepath.Join(dir, "wide.bundle"))
	must(err)
	defer file.Close()
	out, err := bundle.NewWriter(file, log.Head())
	must(err)
	defer out.Close()
	must(log.Each(t.Context(), out.Add))
	var secret strings.Builder
	must(ledger.GenerateKey(&secret, "wide"))
	key, err := ledger.ParseSigningKey(secret.String())
	must(err)
	must(out.Sign(ledger.Checkpoint{}, key))
}
