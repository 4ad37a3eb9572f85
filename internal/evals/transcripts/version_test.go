package transcripts

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/contracts/skill"
)

const (
	triageHead = "---\nname: triage\ndescription: Sorts issues.\n---\n"
	triageBody = "# Triage\n\nLabel the issue $ARGUMENTS, by area.\n"
	olderBody  = "# Triage\n\nClose it.\n"
)

func loadedByClaude(session, dir, text string) string {
	return claude(session, "hi", "Skill:triage",
		fmt.Sprintf(`{"type":"user","message":{"content":[{"type":"text","text":%q}]}}`, skillPreamble+dir+"\n\n"+text))
}

func mentionedInCodex(id, text string) string {
	message := "<skill>\n<name>triage</name>\n<path>triage/SKILL.md</path>\n" + triageHead + text + "\n</skill>"
	return codex(`{"id":"`+id+`"}`, fmt.Sprintf(`{"type":"message","role":"user","content":[{"text":%q}]}`, message))
}

func readByCodex(id, text string) string {
	return codex(`{"id":"`+id+`"}`, command("c", "cat triage/SKILL.md"), output("c", "Process exited with code 0\nOutput:\n"+triageHead+text))
}

func triageFolder(t *testing.T) Version {
	dir := filepath.Join(t.TempDir(), "triage")
	err := os.CopyFS(dir, fstest.MapFS{skill.File: {Data: []byte(strings.ReplaceAll(triageHead+triageBody, "\n", "\r\n"))}})
	id, readErr := skill.Read(dir)
	if err != nil || readErr != nil {
		t.Fatal(err, readErr)
	}
	return Version{Digest: id.Digest, Dir: dir}
}

func TestOnlyTheVersionsOwnTextCounts(t *testing.T) {
	v := triageFolder(t)
	filled := strings.Replace(triageBody, "$ARGUMENTS", "number 12", 1)
	for title, tc := range map[string]struct {
		transcript string
		counts     bool
	}{
		"loaded":               {loadedByClaude("s", "/x/triage", triageBody), true},
		"with arguments":       {loadedByClaude("s", "/x/triage", filled), true},
		"with arguments after": {loadedByClaude("s", "/x/triage", triageBody+"\n\nARGUMENTS: 12"), true},
		"an older text":        {loadedByClaude("s", "/x/triage", olderBody), false},
		"a line more":          {loadedByClaude("s", "/x/triage", filled+"Be brief."), false},
		"no text shown":        {claude("s", "hi", "Skill:triage"), true},
		"mentioned":            {mentionedInCodex("s", triageBody), true},
		"an older mention":     {mentionedInCodex("s", olderBody), false},
		"read in part":         {readByCodex("s", triageBody[:16]+"…40 tokens truncated…area."), true},
		"read with more":       {readByCodex("s", triageBody+"other output"), true},
		"an older text read":   {readByCodex("s", olderBody), false},
	} {
		all, _ := Conversations(readAll(t, tc.transcript))
		kept, others, err := OfVersion(all, v)
		if err != nil || len(kept)+others != 1 || (others == 0) != tc.counts {
			t.Errorf("%s: kept %d, left out %d, %v", title, len(kept), others, err)
		}
	}
}

func TestTheVersionsFolderIsFoundOrAskedFor(t *testing.T) {
	v := triageFolder(t)
	mixed := func(dir string) []Conversation {
		all, _ := Conversations(readAll(t, claude("a", "hi", "Skill:triage"), loadedByClaude("b", dir, olderBody),
			loadedByClaude("c", dir, triageBody), claude("d", "hi", "Skill:triage")))
		return all
	}
	kept, others, err := OfVersion(mixed(v.Dir), Version{Digest: v.Digest})
	if err != nil || others != 2 || filepath.Base(kept[0].File()) != "2.jsonl" {
		t.Errorf("kept %v, left out %d, %v", kept, others, err)
	}
	if _, _, err := OfVersion(mixed("/gone/triage"), Version{Digest: v.Digest}); !fault.Is(err, "skill-mismatch") {
		t.Errorf("two texts and no folder: %v", err)
	}
	if _, _, err := OfVersion(mixed(v.Dir)[2:], Version{Digest: contracts.NoSkill}); !fault.Is(err, "skill-mismatch") {
		t.Errorf("one text, from a folder that holds another version: %v", err)
	}
	if _, _, err := OfVersion(mixed(v.Dir), Version{Digest: contracts.NoSkill, Dir: v.Dir}); !fault.Is(err, "skill-mismatch") {
		t.Errorf("the folder of another version: %v", err)
	}
}

func TestACheckoutWithOtherLineEndsHoldsTheVersion(t *testing.T) {
	v := triageFolder(t)
	path := filepath.Join(v.Dir, "SKILL.md")
	text, err := os.ReadFile(path)
	if err := cmp.Or(err, os.WriteFile(path, bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), 0o600)); err != nil {
		t.Fatal(err)
	}
	all, _ := Conversations(readAll(t, loadedByClaude("a", v.Dir, triageBody)))
	for _, v := range []Version{v, {Digest: v.Digest}} {
		if kept, _, err := OfVersion(all, v); err != nil || len(kept) != 1 {
			t.Errorf("%+v: kept %d, %v", v, len(kept), err)
		}
	}
}
