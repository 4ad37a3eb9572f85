package blind

import (
	"slices"
	"strings"

	"evolve/trials"
)

// ownFolders returns, for each case, the folders in its answers that belong to one
// arm: that arm mentions them in at least half of the cases, and two, while the
// other arm and the prompts never do. Such is the v2 of /work/v2/out.md.
func (s *Spec) ownFolders() [][]Tell {
	mentioned := make([]map[trials.Arm][]string, len(s.Cases))
	cases := map[trials.Arm]map[string]int{trials.BaselineArm: {}, trials.CandidateArm: {}}
	given := map[string]bool{}
	for i, c := range s.Cases {
		for _, name := range foldersIn(c.Prompt) {
			given[name] = true
		}
		mentioned[i] = map[trials.Arm][]string{trials.BaselineArm: foldersIn(c.BaselineAnswer), trials.CandidateArm: foldersIn(c.CandidateAnswer)}
		for arm, names := range mentioned[i] {
			for _, name := range names {
				cases[arm][name]++
			}
		}
	}
	often := max(2, (len(s.Cases)+1)/2)
	tells := make([][]Tell, len(s.Cases))
	for i, c := range s.Cases {
		for _, arm := range []trials.Arm{trials.BaselineArm, trials.CandidateArm} {
			for _, name := range mentioned[i][arm] {
				own := cases[arm][name]
				if own >= often && own == cases[trials.BaselineArm][name]+cases[trials.CandidateArm][name] && !given[name] {
					tells[i] = append(tells[i], Tell{CaseID: c.ID, Arm: arm, Word: name + "/"})
				}
			}
		}
	}
	return tells
}

// foldersIn returns each name that stands before a slash or backslash, once and in lower case.
func foldersIn(text string) (names []string) {
	for _, slash := range []string{"/", `\`} {
		for before, rest, found := strings.Cut(text, slash); found; before, rest, found = strings.Cut(rest, slash) {
			start := len(before)
			for start > 0 && inName(before[start-1]) {
				start--
			}
			if start < len(before) {
				names = append(names, strings.ToLower(before[start:]))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func inName(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '.' || c == '_' || c == '-'
}
