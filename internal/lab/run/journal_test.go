package run

import (
	"testing"

	"evolve/contracts"
	"evolve/internal/dev/testenv"
)

// Whatever a crash left in a journal, a run that is added after it is found again.
func FuzzJournal(f *testing.F) {
	for _, seed := range []string{"", `{"run":"one"}` + "\n", `{"run":"one"}` + "\n" + `{"run":"t`, "\x00\x00\n[]\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, left string) {
		t.Setenv(CacheVariable, t.TempDir())
		key := contracts.Sum(nil)
		j := testenv.Must(OpenJournal(key))
		j.Close()
		testenv.Write(t, j.Dir, "runs.jsonl", left)

		j = testenv.Must(OpenJournal(key))
		added := Record{Run: "added"}
		testenv.Check(t, j.add(added))
		held := len(j.Records())
		j.Close()

		j = testenv.Must(OpenJournal(key))
		defer j.Close()
		if found, _ := j.Find(added.Slot); found.Run != added.Run || len(j.Records()) != held {
			t.Fatalf("after %q, %d records became %+v", left, held, j.Records())
		}
	})
}
