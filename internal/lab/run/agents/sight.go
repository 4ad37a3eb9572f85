package agents

import (
	"regexp"
	"slices"
	"strings"
)

// Invokes reports whether a prompt calls a skill by name, so that the harness
// loads it whatever its description says.
func Invokes(harness, prompt, skill string) bool {
	name := regexp.QuoteMeta(skill) + `($|[^\w-])`
	switch {
	case skill == "":
		return false
	case harness == Claude:
		return regexp.MustCompile(`^\s*/` + name).MatchString(prompt)
	}
	return harness == Codex && regexp.MustCompile(`\$`+name).MatchString(prompt)
}

// ShowDescriptions are the words after -- that have Codex list skills with their descriptions.
const ShowDescriptions = "--disable omit_skill_descriptions"

// Heeds reports whether a key of a skill's frontmatter makes a difference to the harness.
func (h *Harness) Heeds(key string) bool {
	switch h.Name {
	case Claude:
		return !slices.Contains([]string{"license", "compatibility", "metadata", "version", "author"}, key)
	case Codex:
		shown := strings.Contains(strings.Join(h.Extra, " "), "omit_skill_descriptions")
		return key == "name" || key == "description" && shown
	}
	return true
}
