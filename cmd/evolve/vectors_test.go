package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evolve/internal/dev/testenv"
)

// A story is one part of a frozen ledger, with what must come of it.
// testdata/v1/README.md describes the files.
type story struct {
	Name     string         `json:"name"`
	About    string         `json:"about"`
	Entries  []storyEntry   `json:"entries"`
	Commands []storyCommand `json:"commands"`
}

type storyEntry struct {
	Seq     int            `json:"entry"`
	Kind    string         `json:"kind"`
	Outcome jsontext.Value `json:"outcome"`
}

type storyCommand struct {
	Args   string         `json:"args"`
	Exit   int            `json:"exit"`
	Prints jsontext.Value `json:"prints"`
}

type storedEntry struct {
	Kind    string `json:"kind"`
	Payload struct {
		Outcome jsontext.Value `json:"outcome"`
	} `json:"payload"`
}

// vectorFolders lists the folders of every version that each hold one frozen ledger.
func vectorFolders(t *testing.T) []string {
	folders, err := filepath.Glob(filepath.Join("..", "..", "testdata", "v*", "rules", "*"))
	if err != nil || len(folders) == 0 {
		t.Fatalf("there are no frozen vectors: %v", err)
	}
	return folders
}

func readStories(t *testing.T, folder string) (stories []story) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(folder, "stories.json"))
	if err == nil {
		err = json.Unmarshal(text, &stories, json.RejectUnknownMembers(true))
	}
	if err != nil || len(stories) == 0 {
		t.Fatalf("%s has no stories: %v", folder, err)
	}
	return stories
}

func TestFrozenVectors(t *testing.T) {
	for _, folder := range vectorFolders(t) {
		version := filepath.Base(filepath.Dir(filepath.Dir(folder)))
		t.Run(version+"/"+filepath.Base(folder), func(t *testing.T) {
			t.Parallel()
			store := restoreVectors(t, folder)
			store.run(t, 0, "audit ledger.bundle --key key.pub")
			entries := store.entries(t)
			for _, s := range readStories(t, folder) {
				t.Run(s.Name, func(t *testing.T) { s.check(t, store, entries) })
			}
			store.run(t, 0, "validate") // with what the commands have added
		})
	}
}

// check holds s against the entries, which have replayed, and then runs its commands.
func (s story) check(t *testing.T, store vectorStore, entries []storedEntry) {
	t.Log(s.About)
	for _, want := range s.Entries {
		got := entries[want.Seq-1]
		if got.Kind != want.Kind || !includesJSON(t, got.Payload.Outcome, want.Outcome) {
			t.Errorf("entry %d is the %s %s\nwant a %s with %s", want.Seq, got.Kind, got.Payload.Outcome, want.Kind, want.Outcome)
		}
	}
	for _, command := range s.Commands {
		printed := store.run(t, command.Exit, command.Args)
		if !includesJSON(t, printed, command.Prints) {
			t.Errorf("evolve %s printed %s\nwant it to include %s", command.Args, printed, command.Prints)
		}
	}
}

// A vectorStore is a scratch store for the ledger in one folder of vectors.
type vectorStore struct{ folder, root string }

// restoreVectors replays the folder's bundle into a new store.
func restoreVectors(t *testing.T, folder string) vectorStore {
	t.Helper()
	store := vectorStore{folder: folder, root: filepath.Join(testenv.TempDir(t), "store")}
	store.run(t, 0, "restore ledger.bundle")
	return store
}

// run runs evolve in the folder, demands the exit status, and returns the JSON that it printed.
func (v vectorStore) run(t *testing.T, exit int, args string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	evolve := exec.CommandContext(t.Context(), "evolve", append(strings.Fields(args), "--json", "--state-root", v.root)...)
	evolve.Dir, evolve.Stderr = v.folder, &stderr
	printed, err := evolve.Output()
	if evolve.ProcessState.ExitCode() != exit {
		t.Fatalf("evolve %s: %v, want exit status %d\n%s", args, err, exit, &stderr)
	}
	return printed
}

func (v vectorStore) entries(t *testing.T) (entries []storedEntry) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(v.root, "ledger.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(text) {
		entries = append(entries, decoded[storedEntry](t, line))
	}
	return entries
}

func decoded[T any](t *testing.T, text []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(text, &value); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return value
}

func includesJSON(t *testing.T, got, want []byte) bool {
	t.Helper()
	return includes(decoded[any](t, got), decoded[any](t, want))
}

// includes reports whether got is want, but for further members in its objects.
func includes(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		members, ok := got.(map[string]any)
		for name, value := range want {
			ok = ok && includes(members[name], value)
		}
		return ok
	case []any:
		items, ok := got.([]any)
		return ok && slices.EqualFunc(items, want, includes)
	}
	return got == want
}
