package transcripts

import (
	"path/filepath"
	"slices"
	"strings"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/files"
	"evolve/internal/files/stream"
)

// A Version is the skill that receipts are to be credited to.
type Version struct {
	Digest contracts.Digest // "" if unknown
	Dir    string           // a folder that holds it; "" to look where the transcripts loaded it from
}

// OfVersion leaves out, and counts, the conversations that loaded another text of the skill than
// the version's. With no folder to read that from, it refuses conversations that loaded different texts.
func OfVersion(all []Conversation, v Version) (kept []Conversation, others int, err error) {
	source, found, err := v.body(all)
	if err != nil {
		return nil, 0, err
	}
	if !found {
		return all, 0, checkOneText(all)
	}
	fits := map[body]bool{}
	isOther := func(c Conversation) bool {
		return slices.ContainsFunc(c.uses(), func(u *use) bool {
			if _, known := fits[u.body]; !known {
				fits[u.body] = !u.body.shown() || u.body.couldBe(source)
			}
			return !fits[u.body]
		})
	}
	// One that does not show its text is taken only if it began after the last that loaded another.
	lastOther := -1
	for i, c := range all {
		if isOther(c) {
			lastOther = i
		}
	}
	for i, c := range all {
		shown := slices.ContainsFunc(c.uses(), func(u *use) bool { return u.body.shown() })
		if isOther(c) || i < lastOther && len(c.uses()) > 0 && !shown {
			others++
		} else {
			kept = append(kept, c)
		}
	}
	return kept, others, nil
}

func (c Conversation) uses() (uses []*use) {
	for _, t := range c.members {
		if t.use != nil {
			uses = append(uses, t.use)
		}
	}
	return uses
}

// body returns the body of the version's SKILL.md, if some folder holds the version.
func (v Version) body(all []Conversation) (text string, found bool, err error) {
	if v.Dir == "" {
		return v.bodyWhereLoaded(all)
	}
	id, text, err := readSkill(v.Dir)
	if err == nil && v.Digest != "" && !v.isIn(id) {
		err = fault.Refuse("skill-mismatch", "holds skill %s, but the run's baseline is %s", id.Digest.Short(), v.Digest.Short()).
			At(v.Dir, 0).WithHint("give a copy of the skill as it was when the run was opened")
	}
	return text, true, err
}

// bodyWhereLoaded looks for the version in the folders that the conversations loaded the skill from.
// Failing that, it refuses a conversation whose text is that of a folder with another version.
func (v Version) bodyWhereLoaded(all []Conversation) (text string, found bool, doubt error) {
	const mostTried = 20
	tried := map[string]bool{}
	for _, c := range slices.Backward(all) {
		for _, u := range c.uses() {
			onThisMachine := filepath.IsAbs(u.dir) && !strings.HasPrefix(filepath.ToSlash(u.dir), "//")
			if v.Digest == "" || !onThisMachine || tried[u.dir] || len(tried) == mostTried {
				continue
			}
			tried[u.dir] = true
			id, text, err := readSkill(u.dir)
			switch {
			case err != nil: // it has since been moved
			case v.isIn(id):
				return text, true, nil
			case u.body.couldBe(text):
				doubt = fault.Refuse("skill-mismatch", "loaded the skill that is in %s, which is not the run's version", u.dir).
					At(c.File(), 0).WithHint(nameTheFolder)
			}
		}
	}
	return "", false, doubt
}

const nameTheFolder = "add --skill DIR, with the skill as it was when the run was opened; only the conversations that loaded its text will count"

// isIn reports whether a folder holds the version, whatever its line ends.
func (v Version) isIn(folder skill.Identity) bool {
	return slices.Contains(folder.Checkouts(), v.Digest)
}

func readSkill(dir string) (id skill.Identity, body string, err error) {
	if id, err = skill.Read(dir); err != nil {
		return id, "", err
	}
	text, err := files.ReadFile(filepath.Join(strings.TrimSuffix(dir, skill.File), skill.File), stream.MaxValue)
	return id, bodyOf(string(text)), err
}

func checkOneText(all []Conversation) error {
	var first body
	var firstFile string
	for _, c := range all {
		for _, u := range c.uses() {
			switch {
			case !u.body.shown():
			case first.shown() && u.body.differsFrom(first):
				return fault.Refuse("skill-mismatch", "loaded another text of the skill than %s did, and nothing shows which is the run's", firstFile).
					At(c.File(), 0).WithHint(nameTheFolder)
			case !first.shown() || first.loose && !u.body.loose:
				first, firstFile = u.body, c.File()
			}
		}
	}
	return nil
}
