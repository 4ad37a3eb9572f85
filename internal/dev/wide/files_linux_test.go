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

	"evolve/internal/dev/testenv"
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
	payload, err := os.ReadFile(filepath.Join(dir, payloadFile))
	testenv.Check(t, err)
	testenv.Check(t, ledger.Create(ledger.Dir(dir)))
	log, err := ledger.OpenWriter(t.Context(), ledger.Dir(dir))
	testenv.Check(t, err)
	defer log.Close()
	_, err = log.Stage("contract", "run-wide", 1, payload, time.Now())
	testenv.Check(t, errors.Join(err, log.Commit()))
	file, err := os.Create(filepath.Join(dir, "wide.bundle"))
	testenv.Check(t, err)
	defer file.Close()
	out, err := bundle.NewWriter(file, log.Head())
	testenv.Check(t, err)
	defer out.Close()
	testenv.Check(t, log.Each(t.Context(), out.Add))
	var secret strings.Builder
	testenv.Check(t, ledger.GenerateKey(&secret, "wide"))
	key, err := ledger.ParseSigningKey(secret.String())
	testenv.Check(t, err)
	testenv.Check(t, out.Sign(ledger.Checkpoint{}, key))
}
