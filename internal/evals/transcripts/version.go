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
	dir := v.Dir
	if dir == "" {
		dir = v.loadedFrom(all)
	}
	if dir == "" {
		return "", false, nil
	}
	id, err := skill.Read(dir)
	if err != nil {
		return "", false, err
	}
	if v.Digest != "" && id.Digest != v.Digest {
		return "", false, fault.Refuse("skill-mismatch", "holds skill %s, but the run's baseline is %s", id.Digest.Short(), v.Digest.Short()).
			At(dir, 0).WithHint("give a copy of the skill as it was when the run was opened")
	}
	source, err := files.ReadFile(filepath.Join(strings.TrimSuffix(dir, skill.File), skill.File), stream.MaxValue)
	return bodyOf(string(source)), true, err
}

// loadedFrom returns a folder that some conversation loaded the skill from and that holds the version, or "".
func (v Version) loadedFrom(all []Conversation) string {
	const mostTried = 20
	tried := map[string]bool{}
	for _, c := range slices.Backward(all) {
		for _, u := range c.uses() {
			onThisMachine := filepath.IsAbs(u.dir) && !strings.HasPrefix(filepath.ToSlash(u.dir), "//")
			if !onThisMachine || tried[u.dir] || len(tried) == mostTried {
				continue
			}
			tried[u.dir] = true
			if id, err := skill.Read(u.dir); err == nil && id.Digest == v.Digest {
				return u.dir
			}
		}
	}
	return ""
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
					At(c.File(), 0).WithHint("add --skill DIR, with the skill as it was when the run was opened; only the conversations that loaded it will count")
			case !first.shown() || first.loose && !u.body.loose:
				first, firstFile = u.body, c.File()
			}
		}
	}
	return nil
}
