package try

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"evolve/internal/files"
	"evolve/internal/lab/run"
	"evolve/internal/lab/run/agents"
	"evolve/internal/lab/run/proc"
	"evolve/internal/lab/run/proc/complaint"
)

// A command may take $EVOLVE_OUT for a file to write, a folder to make or a folder
// that is there. A path that does not exist serves the first two. The third kind is
// told by its command line, or by its first call failing at that path.

// call runs the command for one arm. Its exit status does not count: most
// harnesses exit with 1 when a case fails.
func (b batch) call(ctx context.Context, arm run.Arm) error {
	asFolder := b.expectsFolder()
	result, err := b.execute(ctx, arm, asFolder)
	if err != nil {
		return err
	}
	out := []byte(b.out(arm))
	if b.number == naming && !b.wrote(arm) && bytes.Contains(result.Stderr, out) { // no test is open, so no failure is shed
		if result, err = b.execute(ctx, arm, !asFolder); err != nil {
			return err
		}
		if b.wrote(arm) {
			err = b.folderMemo().write(strconv.FormatBool(!asFolder))
		}
	}
	result.Stderr = bytes.ReplaceAll(result.Stderr, out, []byte("$EVOLVE_OUT"))
	return errors.Join(err, files.ReplaceFile(b.endFile(arm), 0o600, files.Bytes([]byte(complaint.Of(result)))))
}

// execute runs the command on a fresh copy of the arm's skill.
func (b batch) execute(ctx context.Context, arm run.Arm, asFolder bool) (proc.Exit, error) {
	folder := filepath.Dir(b.out(arm))
	deepest := folder
	if asFolder {
		deepest = b.out(arm)
	}
	if err := errors.Join(os.RemoveAll(folder), os.MkdirAll(deepest, 0o700)); err != nil {
		return proc.Exit{}, err
	}
	skillDir := ""
	if arm.Skill != nil {
		parent, err := b.Runner.Scratch.NewDir()
		if err != nil {
			return proc.Exit{}, err
		}
		defer agents.RemoveAll(parent)
		skillDir = filepath.Join(parent, b.Runner.Name)
		if err := arm.Skill.Install(skillDir); err != nil {
			return proc.Exit{}, err
		}
	}
	env := append(os.Environ(),
		"EVOLVE_SKILL_DIR="+skillDir, "EVOLVE_OUT="+b.out(arm), "EVOLVE_MODEL="+arm.Model,
		"EVOLVE_CASES="+b.casesFile(arm), "EVOLVE_CASES_PATTERN="+patternOf(b.wanted(arm)))
	return proc.Run(ctx, proc.Command{Args: proc.Shell(b.Command), Env: env, Timeout: b.Timeout, MaxOutput: 256 << 20})
}

// patternOf returns a regular expression that matches just the lines of a list, or "" for an empty one.
func patternOf(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	var choices []string
	for _, line := range lines {
		choices = append(choices, strings.ReplaceAll(regexp.QuoteMeta(line), " ", `\s`)) // a space may stand for a line end
	}
	return "^(" + strings.Join(choices, "|") + ")$"
}

// wrote reports whether the command left a file at $EVOLVE_OUT, or anything in a folder there.
func (b batch) wrote(arm run.Arm) bool {
	info, err := os.Stat(b.out(arm))
	entries, _ := os.ReadDir(b.out(arm)) // a file has none
	return err == nil && (!info.IsDir() || len(entries) > 0)
}

var pathInOut = regexp.MustCompile(`EVOLVE_OUT[}"%]*[/\\]`)

// expectsFolder reports whether $EVOLVE_OUT is to be a folder that is there.
func (t *Test) expectsFolder() bool {
	if learnt, err := strconv.ParseBool(t.folderMemo().read()); err == nil {
		return learnt
	}
	return pathInOut.MatchString(t.Command) && !strings.Contains(t.Command, "mkdir")
}

// folderMemo holds whether the command expects a folder. It spares this test and later ones the call that failed.
func (t *Test) folderMemo() memo { return memo{"commands", []any{t.name, t.Command}} }
