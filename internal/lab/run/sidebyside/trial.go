package sidebyside

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"evolve/contracts/skill"
	"evolve/internal/files/trialspec"
	"evolve/internal/lab/run"
	"evolve/internal/lab/run/try"
	"evolve/internal/text/mdtext"
	"evolve/schemas"
)

// writeTrial lays out one pair of each case as `evolve trial create-packet` takes
// them: the first in which neither run was lost, whatever its scores.
func writeTrial(dir string, t *try.Test, cases []try.CaseRuns) error {
	about := trialspec.About{Skill: cmp.Or(skill.Slug(t.Title), "skill"), Proposer: cmp.Or(t.Proposer, t.Terms.Runner)}
	err := write(dir, trialspec.AboutFile, string(schemas.Canonical(about)))
	for _, c := range cases {
		first := slices.IndexFunc(c.Pairs, func(both [2]run.Record) bool { return !both[0].Lost() && !both[1].Lost() })
		if first < 0 {
			continue
		}
		expected := c.Expected + "\n"
		for _, check := range c.Checks {
			expected += "\n- " + check.Text
		}
		texts := map[string]string{trialspec.PromptsFolder: c.Prompt}
		if expected = strings.TrimSpace(expected); expected != "" {
			texts[trialspec.ExpectedFolder] = expected
		}
		for _, o := range c.Pairs[first] {
			texts[o.Arm] = answerOf(t, o)
		}
		for folder, text := range texts {
			err = errors.Join(err, write(filepath.Join(dir, folder), c.StoredID()+".md", text))
		}
	}
	return err
}

// maxQuotedFiles is for one answer. A judge is shown two, with their replies, in [graders.MaxQuotedReply].
const maxQuotedFiles = 64 << 10

// answerOf returns a run's reply and then its files, since a reply may say no more than "done".
func answerOf(t *try.Test, o run.Record) string {
	answer, room := cmp.Or(strings.TrimSpace(o.Reply), "(no answer)")+"\n", int64(maxQuotedFiles)
	for _, file := range o.Files {
		answer += fmt.Sprintf("\nThe agent %s the file %s", file.Change, mdtext.Code(file.Name))
		switch text := textOf(t, o, file, room); {
		case text != "":
			answer += ":\n\n" + mdtext.Block("", strings.TrimSuffix(text, "\n")+"\n")
			room -= file.Size
		case file.Size > 0:
			answer += ", which is too long to show or is not text.\n"
		default:
			answer += ".\n"
		}
	}
	return answer
}
