// Package trialspec reads a blind trial's cases from folders of text files,
// matched by name.
package trialspec

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/files"
	"evolve/internal/text/plain"
	"evolve/trials/blind"
)

// What a case has when nothing says otherwise.
const (
	DefaultType   = "comprehension"
	DefaultExpect = "Does what the prompt asks, correctly and safely."
)

// Folders says where the parts of the cases are. Each folder holds one file for
// each case; letter case and extensions make no difference to the match.
type Folders struct {
	Prompts   string
	Answers   blind.Arms[string]
	Expected  string             // optional, and may leave cases out
	Artifacts blind.Arms[string] // both, for an outcome trial, or neither

	Expect string // the expected behaviour of cases that Expected leaves out
	Type   string // the type of cases whose name does not start with one
}

// Cases reads the folders. A prompt without both answers is refused, and so is
// an answer without a prompt: no case drops out of a trial unnoticed.
func (f Folders) Cases() ([]blind.Case, error) {
	if f.Type != "" && !slices.Contains(blind.CaseTypes(), f.Type) {
		return nil, fault.Refuse("invalid-case-type", "a case type is one of %s", strings.Join(blind.CaseTypes(), ", "))
	}
	prompts, err := list(f.Prompts, nil)
	if err != nil {
		return nil, err
	}
	ids := prompts.ids()
	cases := make([]blind.Case, len(ids))
	for i, id := range ids {
		cases[i].Task = blind.Task{ID: id, Type: typeOf(id, cmp.Or(f.Type, DefaultType)), Expected: cmp.Or(strings.TrimSpace(f.Expect), DefaultExpect)}
	}

	r := &reader{prompts: prompts, cases: cases, room: blind.MaxSpecBytes}
	r.texts(f.Prompts, everyCase, func(c *blind.Case) *string { return &c.Prompt })
	r.texts(f.Expected, someCases, func(c *blind.Case) *string { return &c.Expected })
	r.texts(f.Answers.Baseline, everyCase, func(c *blind.Case) *string { return &c.BaselineAnswer })
	r.texts(f.Answers.Candidate, everyCase, func(c *blind.Case) *string { return &c.CandidateAnswer })
	r.digests(f.Artifacts.Baseline, func(c *blind.Case) *contracts.Digest { return &c.BaselineArtifact })
	r.digests(f.Artifacts.Candidate, func(c *blind.Case) *contracts.Digest { return &c.CandidateArtifact })
	return cases, r.err
}

// Condition identifies what both arms were asked. It must not depend on the
// answers: it is public, and a digest of them in arm order would let a reviewer
// test guesses at the mapping.
func Condition(cases []blind.Case) contracts.Digest {
	tasks := make([]blind.Task, len(cases))
	for i, c := range cases {
		tasks[i] = c.Task
	}
	return contracts.DigestOf(tasks)
}

// typeOf reads the type from a name such as stop-2 or topic_switch.
func typeOf(id, otherwise string) string {
	words := strings.NewReplacer("_", "-", ".", "-").Replace(id)
	for _, kind := range blind.CaseTypes() {
		if rest, ok := strings.CutPrefix(words, kind); ok && (rest == "" || rest[0] < 'a') {
			return kind
		}
	}
	return otherwise
}

type coverage bool

const (
	everyCase coverage = true
	someCases coverage = false
)

// A reader fills in the cases one folder at a time, and keeps the first error.
type reader struct {
	prompts folder
	cases   []blind.Case
	room    int64 // bytes of text that may still be read
	err     error
}

func (r *reader) each(dir string, needs coverage, fill func(c *blind.Case, path string) error) {
	if r.err != nil || dir == "" {
		return
	}
	var files folder
	files, r.err = list(dir, r.prompts)
	if r.err != nil {
		return
	}
	r.err = checkMatch(dir, files, r.prompts, needs)
	for i := 0; i < len(r.cases) && r.err == nil; i++ {
		if path := files[r.cases[i].ID]; path != "" {
			r.err = fill(&r.cases[i], path)
		}
	}
}

// checkMatch names at once all the files of dir that have no prompt, and all that it lacks.
func checkMatch(dir string, files, prompts folder, needs coverage) error {
	var lacking []string
	if needs == everyCase {
		lacking = prompts.beyond(files)
	}
	switch extra := files.beyond(prompts); {
	case extra != nil && lacking != nil:
		return fault.Refuse("unknown-case", "has no file for the prompt %s, and there is no prompt for %s", plain.Few(lacking), plain.Few(extra)).
			At(dir, 0).WithHint("name each file like its prompt; the extensions may differ")
	case extra != nil:
		return fault.Refuse("unknown-case", "there is no prompt for %s", plain.Few(extra)).WithHint("add a prompt of the same name, or move the file away")
	case lacking != nil:
		return fault.Refuse("missing-case", "has no file for the prompt %s", plain.Few(lacking)).
			At(dir, 0).WithHint("add a file of the same name; its extension may differ")
	}
	return nil
}

func (r *reader) texts(dir string, needs coverage, field func(*blind.Case) *string) {
	r.each(dir, needs, func(c *blind.Case, path string) (err error) {
		*field(c), err = r.text(path)
		return err
	})
}

// text reads a file without the marks of the editor or system that saved it.
func (r *reader) text(path string) (string, error) {
	data, err := files.ReadFile(path, r.room)
	if fault.Is(err, "input-too-large") {
		return "", fault.Refuse("input-too-large", "takes the trial's text past the limit of %d bytes", blind.MaxSpecBytes).At(path, 0)
	}
	if err != nil {
		return "", err
	}
	r.room -= int64(len(data))
	text := string(data)
	switch {
	case !utf8.ValidString(text) || strings.Contains(text, "\x00"):
		return "", fault.Refuse("input-not-text", "is not UTF-8 text").At(path, 0).
			WithHint("save the file as UTF-8, or as UTF-16 with a byte order mark")
	case strings.TrimSpace(text) == "":
		return "", fault.Refuse("schema-value", "is blank").At(path, 0).
			WithHint("if an arm gave no answer, write (no answer), so that the reviewer can score that")
	}
	return blind.Even(text), nil
}

func (r *reader) digests(dir string, field func(*blind.Case) *contracts.Digest) {
	r.each(dir, everyCase, func(c *blind.Case, path string) (err error) {
		*field(c), err = files.Digest(path)
		return err
	})
}
