package scenarios

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"evolve/internal/lab/run/proc"
	"evolve/trials"
)

// maxReply bounds what a harness may print in one trial, events included.
const maxReply = 16 << 20

// keptReply bounds what is kept of a reply once all of it has been graded.
const keptReply = 64 << 10

// A Trial is one run of one scenario on one arm.
type Trial struct {
	Scenario string       `json:"scenario_id"`
	Arm      string       `json:"arm"`
	Repeat   int          `json:"trial"`
	Phase    trials.Phase `json:"phase,omitzero"` // under a plan
}

// The statuses of an Outcome.
const (
	Valid   = "VALID"
	Invalid = "INVALID_TRIAL" // unscored: neither a pass nor a fail
)

// An Outcome is how a Trial went. Its texts are free of credentials.
type Outcome struct {
	Trial
	Status string `json:"status"`
	Grade
	Run      string            `json:"run"`
	Time     time.Time         `json:"time"` // when it started
	Seconds  float64           `json:"latency_sec"`
	Model    string            `json:"model,omitzero"`
	Tokens   *int64            `json:"token_usage"`
	Cost     *float64          `json:"cost_usd,omitzero"`
	ExitCode int               `json:"exit_code"`
	Error    trials.ErrorClass `json:"error,omitzero"`
	Detail   string            `json:"error_message,omitzero"`
	Reply    string            `json:"raw_response"`
}

// try runs one trial in folders of its own, which it then removes. skill is the
// frozen copy to install, or "". Neither the folders' names nor the environment
// say which arm this is.
func (r *Run) try(ctx context.Context, t Trial, skill string) (Outcome, error) {
	dir, err := os.MkdirTemp("", r.scratchPrefix())
	if err != nil {
		return Outcome{}, err
	}
	defer removeAll(dir)
	cmd, err := r.stock(dir, t, skill)
	if err != nil {
		return Outcome{}, err
	}
	o := Outcome{Trial: t, Status: Valid, Run: r.ID, Time: time.Now().UTC().Truncate(time.Millisecond)}
	result, err := proc.Run(ctx, cmd)
	if err != nil {
		return Outcome{}, err
	}
	result.Stderr = []byte(r.Harness.blank(string(result.Stderr))) // before an excerpt can cut a secret in two
	a := r.Harness.read(result)
	if a.Error == "" {
		if o.Grade, err = r.byID[t.Scenario].Grade(a.Reply); err != nil {
			a.Error, a.Detail = trials.Ungraded, err.Error()
		}
	}
	if a.Error != "" {
		o.Status = Invalid
	}
	o.Seconds, o.ExitCode = float64(result.Duration.Milliseconds())/1000, result.ExitCode
	o.Model, o.Tokens, o.Cost = a.Model, a.Tokens, a.Cost
	o.Error, o.Detail = a.Error, r.Harness.blank(a.Detail)
	if o.Reply = r.Harness.blank(a.Reply); len(o.Reply) > keptReply {
		o.Reply = o.Reply[:keptReply] + "\n[cut]"
	}
	return o, nil
}

// stock makes a fresh home that holds only the skill, and an empty work folder.
func (r *Run) stock(dir string, t Trial, skill string) (proc.Command, error) {
	h := r.Harness
	home, work, tmp := filepath.Join(dir, "home"), filepath.Join(dir, "work"), filepath.Join(dir, "tmp")
	for _, folder := range []string{home, work, tmp} {
		if err := os.Mkdir(folder, 0o700); err != nil {
			return proc.Command{}, err
		}
	}
	env, installed := h.environ(home, tmp), ""
	if h.furnish != nil {
		own, err := h.furnish(home)
		if err != nil {
			return proc.Command{}, err
		}
		env = append(env, own...)
	}
	if skill != "" {
		installed = filepath.Join(home, filepath.FromSlash(h.skills), r.folderName())
		if err := copySkill(skill, installed); err != nil {
			return proc.Command{}, err
		}
	}
	if h.Name == "command" {
		env = append(env, "EVOLVE_SKILL_DIR="+installed, "EVOLVE_SCENARIO="+t.Scenario, "EVOLVE_TRIAL="+strconv.Itoa(t.Repeat), "EVOLVE_MODEL="+h.Model)
	}
	return proc.Command{Args: h.Args, Dir: work, Env: env, Stdin: []byte(r.byID[t.Scenario].Prompt), Timeout: r.Timeout, MaxOutput: maxReply}, nil
}

// scratchPrefix starts the name of each of the run's temporary folders.
func (r *Run) scratchPrefix() string { return "evolve-" + r.ID[max(0, len(r.ID)-12):] + "-" }

// sweep removes the folders that this run left when it was killed.
func (r *Run) sweep() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), r.scratchPrefix()) {
			removeAll(filepath.Join(os.TempDir(), entry.Name()))
		}
	}
}

// removeAll removes a trial's folders, read-only ones too: Go's module cache
// and other tools leave such behind.
func removeAll(dir string) {
	if os.RemoveAll(dir) == nil {
		return
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir) // what remains is litter in the temporary folder, and no reason to lose a result
}
