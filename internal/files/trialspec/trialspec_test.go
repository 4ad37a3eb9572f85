package trialspec

import (
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/dev/testenv"
	"evolve/schemas"
	"evolve/trials"
	"evolve/trials/blind"
	"evolve/trials/blind/blindtest"
)

func folders(t *testing.T, files map[string]string) (f Folders, root string) {
	root = t.TempDir()
	for name, text := range files {
		testenv.Write(t, root, name, text)
	}
	return Folders{Prompts: filepath.Join(root, "p"), Answers: blind.Arms[string]{Baseline: filepath.Join(root, "old"), Candidate: filepath.Join(root, "new")}}, root
}

func TestCases(t *testing.T) {
	f, root := folders(t, map[string]string{
		"p/Stop/Long task.md": "Stop.\n", "old/stop-long-task.txt": "\xff\xfea\x00\r\x00\n\x00b\x00\r\x00\n\x00", "new/STOP long task": "\ufeffa\nc\n\n",
		"p/stopwatch.md": "Time it.", "old/stopwatch.md": "    code", "new/stopwatch.md": "prose",
		"want/stopwatch.md": "Gives seconds.",
		"p/.DS_Store":       "\x00", "old/Thumbs.db": "\x00", "new/.git/HEAD": "x", "new/stopwatch.md~": "x",
	})
	f.Expected, f.Type = filepath.Join(root, "want"), "persistence"
	want := []blind.Case{
		{Task: blind.Task{ID: "stop-long-task", Type: "stop", Prompt: "Stop.", Expected: DefaultExpect}, BaselineAnswer: "a\nb", CandidateAnswer: "a\nc"},
		{Task: blind.Task{ID: "stopwatch", Type: "persistence", Prompt: "Time it.", Expected: "Gives seconds."}, BaselineAnswer: "    code", CandidateAnswer: "prose"},
	}
	got, err := f.Cases()
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %q, %v", got, err)
	}
	want[0].BaselineAnswer, want[0].CandidateAnswer = "other", "answers"
	if Condition(got) != Condition(want) {
		t.Error("the condition depends on the answers")
	}
	want[0].Prompt = "Go on."
	if Condition(got) == Condition(want) {
		t.Error("the condition does not depend on the prompts")
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ file, text, code, names string }{
		{"p/two.md", "x", "missing-case", "two.md"},
		{"new/two.md", "x", "unknown-case", "two.md"},
		{"new/One.txt", "x", "duplicate-case", "One.txt"},
		{"old/one.md", " \r\n", "schema-value", "one.md"},
		{"old/one.md", "caf\xe9", "input-not-text", "one.md"},
		{"old/one.md", "a\x00b\x00", "input-not-text", "one.md"},
	} {
		files := map[string]string{"p/one.md": "p", "old/one.md": "a", "new/one.md": "b"}
		files[c.file] = c.text
		f, _ := folders(t, files)
		if _, err := f.Cases(); !fault.Is(err, c.code) || !strings.Contains(err.Error(), c.names) {
			t.Errorf("%s: got %v, want %s", c.file, err, c.code)
		}
	}
}

func TestARefusalNamesEveryFileThatDoesNotMatch(t *testing.T) {
	f, _ := folders(t, map[string]string{"p/a.md": "p", "p/b.md": "p", "old/c.md": "x", "old/d.md": "x"})
	_, err := f.Cases()
	for _, name := range []string{"a.md", "b.md", "c.md", "d.md"} {
		if err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s is not in %v", name, err)
		}
	}
}

func TestArtifactsFollowTheirAnswers(t *testing.T) {
	f, root := folders(t, map[string]string{"p/x.md": "p", "old/x.md": "old", "new/x.md": "new", "made/old/x.PDF": "\xff\xfe1\r\n", "made/new/x.pdf": "2"})
	f.Artifacts = blind.Arms[string]{Baseline: filepath.Join(root, "made", "old"), Candidate: filepath.Join(root, "made", "new")}
	cases, err := f.Cases()
	if err != nil || cases[0].BaselineArtifact != contracts.Sum([]byte("\xff\xfe1\r\n")) || cases[0].CandidateArtifact != contracts.Sum([]byte("2")) {
		t.Fatalf("got %q, %v", cases, err)
	}
	found, err := f.FindArtifacts()
	got := found.BlindNames(&blind.Sealed{Mappings: map[string]blind.Variants[trials.Arm]{"x": {A: trials.CandidateArm, B: trials.BaselineArm}}})
	want := map[string]string{"x.a.pdf": filepath.Join(f.Artifacts.Candidate, "x.pdf"), "x.b.pdf": filepath.Join(f.Artifacts.Baseline, "x.PDF")}
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestArtifactNames(t *testing.T) {
	for _, c := range []struct {
		old, made, shown string
		tells            int
	}{
		{"c1.tar.gz", "C1.TAR.GZ", "c1.a.tar.gz", 0},
		{"c1.7z", "c1.7z", "c1.a.7z", 0},
		{"c1.old.d.ts", "c1.new.d.ts", "c1.a.ts", 0},
		{"c1.md", "c1.pdf", "c1.a", 1},
		{"c1", "c1.tar.zst", "c1.a", 1},
	} {
		f, root := folders(t, map[string]string{"p/c1.md": "p", "old/c1.md": "a", "new/c1.md": "b", "x/" + c.old: "1", "y/" + c.made: "2"})
		f.Artifacts = blind.Arms[string]{Baseline: filepath.Join(root, "x"), Candidate: filepath.Join(root, "y")}
		if _, err := f.Cases(); err != nil {
			t.Fatal(err)
		}
		found, err := f.FindArtifacts()
		names := slices.Sorted(maps.Keys(found.BlindNames(&blind.Sealed{})))
		want := []string{c.shown, strings.Replace(c.shown, ".a", ".b", 1)}
		if err != nil || !slices.Equal(names, want) || len(found.Tells()) != c.tells {
			t.Errorf("%s and %s: %q, %v, %v", c.old, c.made, names, found.Tells(), err)
		}
	}
}

func TestTheWayAFileWasSavedIsEvenedOut(t *testing.T) {
	f, _ := folders(t, map[string]string{"p/x": "p", "old/x": " \ncafe\u0301  \r\n\t\r\n  b\t\r\n", "new/x": "café\n\n  b"})
	cases, err := f.Cases()
	if err != nil || cases[0].BaselineAnswer != "café\n\n  b" || cases[0].CandidateAnswer != cases[0].BaselineAnswer {
		t.Errorf("got %q, %v", cases, err)
	}
}

func TestCasesComeInNaturalOrder(t *testing.T) {
	want := []string{"1", "1.2", "1.10", "02", "2", "10", "99999999999999999999", "a", "a2-9", "a2-10", "a10", "b1"}
	files := folder{}
	for _, id := range want {
		files[id] = id
	}
	if got := files.ids(); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestCaseIDsStayDistinct(t *testing.T) {
	long := strings.Repeat("x", 120)
	for _, pair := range [][2]string{{"1.1", "1.2"}, {"部署.md", "回滚.md"}, {"café.md", "cafè.md"}, {long + "1", long + "2"}} {
		if caseID(pair[0]) == caseID(pair[1]) {
			t.Errorf("%q are both %s", pair, caseID(pair[0]))
		}
	}
	if caseID("cafe\u0301.md") != caseID("CAFÉ.txt") {
		t.Error("two spellings of one name differ")
	}
}

func FuzzCaseID(f *testing.F) {
	for _, name := range []string{"a b/c.md", "_.-", "部署", strings.Repeat("x", 101), "\xff"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		spec := blindtest.Spec(1)
		spec.Cases[0].ID = caseID(name)
		if _, err := blind.ReadSpec(schemas.Canonical(spec)); err != nil {
			t.Errorf("%q became %q: %v", name, caseID(name), err)
		}
	})
}
