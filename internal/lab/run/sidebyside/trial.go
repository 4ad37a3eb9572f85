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
	"evolve/internal/lab/run/graders"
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
		texts := map[string]string{trialspec.PromptsFolder: t.Runner.Agent.Blank(promptOf(c))}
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

// maxQuotedFiles is for one prompt or answer. A judge is shown two answers in [graders.MaxQuotedReply].
const maxQuotedFiles = 64 << 10

// promptOf returns a case's prompt and then its files, without which an answer cannot be judged.
func promptOf(c try.CaseRuns) string {
	prompt, room := c.Prompt+"\n", maxQuotedFiles
	for _, input := range c.Inputs {
		var text string
		if len(input.Content) <= room && graders.IsText(input.Content) {
			text = string(input.Content)
		}
		prompt += quoteFile("was given", input.Name, text, len(input.Content) > 0)
		room -= len(text)
	}
	return prompt
}

// answerOf returns a run's reply and then its files, since a reply may say no more than "done".
func answerOf(t *try.Test, o run.Record) string {
	answer, room := cmp.Or(strings.TrimSpace(o.Reply), "(no answer)")+"\n", maxQuotedFiles
	for _, file := range o.Files {
		text := textOf(t, o, file, int64(room))
		answer += quoteFile(string(file.Change), file.Name, text, file.Size > 0)
		room -= len(text)
	}
	return answer
}

func quoteFile(verb, name, text string, hasContent bool) string {
	sentence := fmt.Sprintf("\nThe agent %s the file %s", verb, mdtext.Code(name))
	switch {
	case text != "":
		return sentence + ":\n\n" + mdtext.Block("", strings.TrimSuffix(text, "\n")+"\n")
	case hasContent:
		return sentence + ", which is too long to show or is not text.\n"
	}
	return sentence + ".\n"
}
