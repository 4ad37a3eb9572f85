package demo

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"evolve/contracts/skill"
)

// Agent plays one run under `--harness command`, in the current folder. It follows
// each rule that its skill has most of the time, and sometimes one that it lacks.
// Its luck is a hash of the skill and the run, so a story always ends the same way.
func Agent(reply io.Writer) error {
	text, _ := os.ReadFile(filepath.Join(os.Getenv("EVOLVE_SKILL_DIR"), skill.File)) // with no skill, it has no rules
	luck := sha256.Sum256(fmt.Append(text, os.Getenv("EVOLVE_SCENARIO"), os.Getenv("EVOLVE_TRIAL")))
	follows := func(rule string, roll byte) bool {
		if strings.Contains(string(text), rule) {
			return roll >= 6
		}
		return roll < 24
	}
	const calls = `[{"tool": "shell", "input": "cat evals/files/*.log"}]`
	report := fmt.Sprintf(`{"opened": %t, "tokens": %d, "tool_calls": %s}`, len(text) > 0, 900+len(text)/4+int(luck[3])/8, calls)
	if err := os.WriteFile(os.Getenv("EVOLVE_REPORT"), []byte(report), 0o600); err != nil {
		return err
	}
	log := commitLog()
	notes := section("", log, "feat: ", "fix: ", "feat!: ")
	if follows(groupRule, luck[0]) {
		notes = section("Added", log, "feat: ", "feat!: ") + section("Fixed", log, "fix: ")
	}
	if breaking := section("Breaking", log, "feat!: "); breaking != "" && follows(breakingRule, luck[1]) {
		notes = breaking + section("Added", log, "feat: ") + section("Fixed", log, "fix: ")
	}
	if notes == "" && follows(emptyRule, luck[2]) {
		fmt.Fprintln(reply, "Nothing changed for users, so there are no notes to write.")
		return nil
	}
	fmt.Fprintln(reply, "I read the log and wrote NOTES.md.")
	return os.WriteFile("NOTES.md", []byte(cmp.Or(notes, "- Various improvements\n")), 0o600)
}

func commitLog() string {
	logs, _ := filepath.Glob(filepath.Join("evals", "files", "*.log")) // the pattern is sound
	var all []byte
	for _, path := range logs {
		text, _ := os.ReadFile(path) // an unreadable log is an empty one
		all = append(all, text...)
	}
	return string(all)
}

// section lists the commits that have one of the prefixes, under a heading if there is one.
func section(heading, log string, prefixes ...string) (text string) {
	for line := range strings.Lines(log) {
		for _, prefix := range prefixes {
			if change, ok := strings.CutPrefix(line, prefix); ok {
				text += "- " + change
			}
		}
	}
	if text == "" || heading == "" {
		return text
	}
	return "## " + heading + "\n" + text + "\n"
}
