package index

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"evolve/internal/state"
	"evolve/ledger"
)

func key(i int) state.Key {
	sum := sha256.Sum256(fmt.Append(nil, i))
	return state.Key(sum[:12])
}

// build saves batches of keys, and a topic for each batch, reopening the file as
// separate commands would. It returns the number of keys.
func build(t *testing.T, path string, batches ...int) (n int) {
	t.Helper()
	x := New()
	for b, size := range batches {
		for range size {
			x.Insert(key(n), uint32(n))
			n++
		}
		name := fmt.Sprint("batch-", b)
		_, err := x.Topic(name)
		x.SetTopic(name, state.Topic{Count: int64(b + 1)})
		if err = errors.Join(err, x.Save(path, ledger.Head{Seq: int64(n)})); err == nil && b%2 == 0 {
			if err = x.Close(); err == nil {
				x, err = Open(path)
			}
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := x.Close(); err != nil {
		t.Fatal(err)
	}
	return n
}

// read asks for everything. A wrong answer fails the test; an error is returned.
func read(t *testing.T, path string, batches, keys int) error {
	t.Helper()
	x, err := Open(path)
	if err != nil {
		return err
	}
	defer x.Close()
	if x.Saved().Seq != int64(keys) {
		return errors.New("an earlier snapshot, from which the store catches up")
	}
	for b := range batches {
		if topic, err := x.Topic(fmt.Sprint("batch-", b)); err != nil {
			return err
		} else if topic.Count != int64(b+1) {
			t.Fatalf("topic %d is %+v", b, topic)
		}
	}
	for i := range keys + 100 {
		if value, found, err := x.Lookup(key(i)); err != nil {
			return err
		} else if found != (i < keys) || found && value != uint32(i) {
			t.Fatalf("key %d of %d: found %t, value %d", i, keys, found, value)
		}
	}
	return nil
}

func TestKeysSurviveMergesAndSegmentsStayFew(t *testing.T) {
	path, batches := filepath.Join(t.TempDir(), "index.db"), []int{5000, 1, 3000}
	for range 40 {
		batches = append(batches, 64)
	}
	if err := read(t, path, len(batches), build(t, path, batches...)); err != nil {
		t.Fatal(err)
	}
	x, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer x.Close()
	if n := len(x.root.Segments); n < 2 || n > 8 {
		t.Errorf("%d segments", n)
	}
}

func TestDamageIsNeverBelieved(t *testing.T) {
	path := filepath.Join(t.TempDir(), "index.db")
	keys := build(t, path, 600, 100)
	good, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	noticed := 0
	for i := 0; i < len(good); i += 97 {
		if good[i] == 0 && i%5 != 0 {
			continue // mostly unused space
		}
		good[i] ^= 0x10
		if err := os.WriteFile(path, good, 0o600); err != nil {
			t.Fatal(err)
		}
		good[i] ^= 0x10
		if read(t, path, 2, keys) != nil {
			noticed++
		}
	}
	if noticed < 50 {
		t.Errorf("only %d changes were noticed, so the test misses the data", noticed)
	}
}
