package blind

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"evolve/trials"
)

// A Tell is something that may give an answer's arm away, and that sealing cannot hide.
type Tell struct {
	CaseID string     `json:"case_id"`
	Arm    trials.Arm `json:"arm"`
	Word   string     `json:"word,omitzero"`  // that the answer uses,
	Trait  string     `json:"trait,omitzero"` // or something else that it has
}

// armNames are what eval tools call their arms, and so the folders in which an agent works.
func armNames() (names []string) {
	for _, form := range []string{"with_skill", "without_skill", "no_skill", "old_skill", "new_skill", "skill_snapshot"} {
		names = append(names, form, strings.ReplaceAll(form, "_", "-"), form+"s")
	}
	return names
}

// Tells lists what one of a case's answers has and the other lacks: the name of
// an arm or a proposer, a folder that only its arm mentions, or the marks of
// the program that saved it. An ordinary word that the prompt uses is passed over.
func (s *Spec) Tells() (tells []Tell) {
	b, c := s.BaselineProposer, s.CandidateProposer
	named, folders := armNames(), s.ownFolders()
	names := []string{string(trials.BaselineArm), string(trials.CandidateArm), b.ID, b.Lineage, c.ID, c.Lineage}
	ordinary := strings.Fields(strings.ToLower(strings.Join(names, " ")))
	words := slices.Concat(named, ordinary)
	slices.Sort(words)
	words = slices.Compact(words)

	var prompt, baseline, candidate []byte
	for i, c := range s.Cases {
		add := func(tell Tell, inBaseline, inCandidate bool) {
			tell.CaseID, tell.Arm = c.ID, trials.CandidateArm
			if inBaseline {
				tell.Arm = trials.BaselineArm
			}
			if inBaseline != inCandidate {
				tells = append(tells, tell)
			}
		}
		prompt, baseline, candidate = fold(prompt, c.Prompt), fold(baseline, c.BaselineAnswer), fold(candidate, c.CandidateAnswer)
		anyNamed := bytes.Contains(baseline, []byte("skill")) || bytes.Contains(candidate, []byte("skill")) // spares most of the searches
		for _, word := range words {
			if isNamed := slices.Contains(named, word); isNamed && anyNamed || !isNamed && !hasWord(prompt, word) {
				add(Tell{Word: word}, hasWord(baseline, word), hasWord(candidate, word))
			}
		}
		for _, tell := range folders[i] {
			if !slices.Contains(words, strings.TrimSuffix(tell.Word, "/")) {
				tells = append(tells, tell)
			}
		}
		if s.Evened {
			continue
		}
		for _, t := range traits {
			add(Tell{Trait: t.name}, t.in(c.BaselineAnswer), t.in(c.CandidateAnswer))
		}
	}
	return tells
}

// fold copies text over buffer, in lower case as far as ASCII goes. The words
// are ASCII, and strings.ToLower would be the slowest step of sealing.
func fold(buffer []byte, text string) []byte {
	buffer = append(buffer[:0], text...)
	for i, c := range buffer {
		if c-'A' < 26 {
			buffer[i] = c + 'a' - 'A'
		}
	}
	return buffer
}

func hasWord(text []byte, word string) bool {
	inWord := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for from := 0; ; from++ {
		i := bytes.Index(text[from:], []byte(word))
		if i < 0 {
			return false
		}
		from += i
		if !inWord(utf8.DecodeLastRune(text[:from])) && !inWord(utf8.DecodeRune(text[from+len(word):])) {
			return true
		}
	}
}
