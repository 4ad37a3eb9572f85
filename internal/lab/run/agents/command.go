package agents

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evolve/internal/cli"
	"evolve/internal/files"
	"evolve/internal/lab/run/proc"
	"evolve/trials"
)

// tempFail is the status, EX_TEMPFAIL in sysexits.h, by which a command says
// that it could not reach its model.
const tempFail = 75

// command runs the user's own program, whose standard output is the reply.
func command(o Options) (*Harness, error) {
	if len(o.Extra) == 0 {
		return nil, cli.Usage("--harness command needs the program to run, after --").
			WithHint("for example: --harness command -- python3 agent.py")
	}
	o.Extra = slices.Clone(o.Extra)
	for i, arg := range o.Extra {
		// A run has a folder of its own, where a relative path would be lost.
		if info, err := os.Stat(arg); err == nil && info.Mode().IsRegular() && (i > 0 || !onPath(arg)) {
			o.Extra[i], _ = filepath.Abs(arg)
		}
	}
	h := &Harness{
		Options: o, Runtime: Command, SignIn: "pass variables to it with --env NAME",
		program: o.Extra[0], skills: ".agents/skills", read: readCommand,
	}
	h.prepare = func(t Task) (args, env []string, err error) {
		installed := ""
		if t.Skill != "" {
			installed = h.SkillDir(t.Folder, t.Skill)
		}
		return o.Extra[1:], []string{
			"EVOLVE_SKILL_DIR=" + installed, "EVOLVE_SCENARIO=" + t.Case, "EVOLVE_TRIAL=" + strconv.Itoa(t.Repeat),
			"EVOLVE_MODEL=" + t.Model, "EVOLVE_REPORT=" + reportPath(t),
		}, nil
	}
	return h, nil
}

// reportPath is where a command may write what its reply does not show.
func reportPath(t Task) string { return filepath.Join(t.Folder.Root, "report.json") }

// A commandReport is what a command writes there.
type commandReport struct {
	Opened *bool    `json:"opened"`
	Tokens *int64   `json:"tokens"`
	Cost   *float64 `json:"cost_usd"`
	Calls  []struct {
		Tool   string         `json:"tool"`
		Input  jsontext.Value `json:"input"`
		Failed bool           `json:"failed"`
		Opens  bool           `json:"opens_skill"`
	} `json:"tool_calls"`
}

func readCommand(t Task, r proc.Exit) Answer {
	var report commandReport
	text, err := files.ReadFile(reportPath(t), maxOutput)
	if err == nil {
		err = json.Unmarshal(text, &report)
	}
	a := Answer{Reply: string(r.Stdout), Opened: report.Opened, Tokens: report.Tokens, Cost: report.Cost}
	if report.Calls != nil {
		a.Calls = []Call{}
	}
	for _, call := range report.Calls {
		a.Calls = append(a.Calls, Call{Tool: call.Tool, Input: spellInput(call.Input), Failed: call.Failed, Opens: call.Opens})
	}
	switch {
	case r.ExitCode == tempFail:
		a.Error = trials.RateLimit
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		a.Error = trials.Crash
		a.Detail = `$EVOLVE_REPORT must hold JSON such as {"opened": true, "tokens": 900, "cost_usd": 0.02, "tool_calls": [{"tool": "shell", "input": "ls"}]}`
	}
	return a
}
