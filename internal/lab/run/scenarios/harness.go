package scenarios

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/lab/run/proc"
	"evolve/trials"
)

// A Harness is a way to put a prompt to an agent. The prompt always goes to
// standard input, where it cannot be taken for a flag.
type Harness struct {
	Name    string // as --harness spells it
	Runtime string // as rows spell it
	Model   string // if the user chose one
	Args    []string

	skills  string   // the folder, under the home, in which the agent finds skills
	passed  []string // the variables that cross into a trial, beyond the basic ones
	secrets []string // to be blanked wherever the agent's words are kept
	signIn  string   // how to give it credentials
	furnish func(home string) (env []string, err error)
	read    func(proc.Result) answer
}

// An answer is what a harness's output comes to.
type answer struct {
	Reply  string
	Model  string
	Tokens *int64
	Cost   *float64
	Error  trials.ErrorClass // if set, the trial is unscored,
	Detail string            // and this says why
}

// Harnesses names the harnesses.
const Harnesses = "codex, claude or command"

// NewHarness sets up the named harness. extra is the command itself for
// "command", and further arguments for the others. env names variables to pass on.
func NewHarness(name, model string, extra, env []string) (*Harness, error) {
	var h *Harness
	var err error
	switch strings.ToLower(name) {
	case "codex":
		h, err = codex(model, extra)
	case "claude":
		h = claude(model, extra)
	case "command":
		h, err = command(extra)
	default:
		err = cli.Usage("--live needs --harness %s", Harnesses).
			WithHint("to try it without a model, script an agent: --harness command -- PROGRAM")
	}
	if err != nil {
		return nil, err
	}
	h.Model = model
	if err := h.pass(env); err != nil {
		return nil, err
	}
	program, err := exec.LookPath(h.Args[0])
	if err != nil {
		return nil, fault.Refuse("harness-missing", "%s is not on the PATH, or cannot be run", h.Args[0]).
			WithHint("install it, or give a script its interpreter: -- python3 agent.py")
	}
	h.Args[0], err = filepath.Abs(program)
	return h, err
}

// tempFail is the status, EX_TEMPFAIL in sysexits.h, by which a command says
// that it could not reach its model.
const tempFail = 75

// command runs the user's own program, whose standard output is the reply.
func command(args []string) (*Harness, error) {
	if len(args) == 0 {
		return nil, cli.Usage("--harness command needs the program to run, after --").
			WithHint("for example: --harness command -- python3 agent.py")
	}
	h := &Harness{Name: "command", Runtime: "command", skills: ".agents/skills", signIn: "pass variables to it with --env NAME"}
	for i, arg := range args {
		// A trial runs in a folder of its own, where a relative path would be lost.
		if info, err := os.Stat(arg); err == nil && info.Mode().IsRegular() && (i > 0 || !onPath(arg)) {
			arg, _ = filepath.Abs(arg)
		}
		h.Args = append(h.Args, arg)
	}
	h.read = func(r proc.Result) answer {
		a := answer{Reply: string(r.Stdout)}
		if r.ExitCode == tempFail {
			a.Error = trials.RateLimit
		}
		return a.unless(r)
	}
	return h, nil
}

func onPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil && filepath.Base(program) == program
}

// unless makes an answer unscored if its process did not end well.
func (a answer) unless(r proc.Result) answer {
	if r.OK() {
		return a
	}
	class := trials.Crash
	switch r.Ending {
	case proc.TimedOut:
		class = trials.Timeout
	case proc.NotStarted:
		class = trials.Setup
	}
	a.Error = cmp.Or(a.Error, class)
	a.Detail = strings.TrimSuffix("the harness "+r.Detail+": "+cmp.Or(a.Detail, proc.Excerpt(string(r.Stderr))), ": ")
	return a
}

// classOf sorts an agent's own report of a failed request by its HTTP status,
// 0 if it never got one. Anything else, such as a prompt that is too long, may
// be the skill's doing.
func classOf(status int) trials.ErrorClass {
	switch {
	case status == 401, status == 402, status == 403:
		return trials.Auth
	case status == 429, status >= 500:
		return trials.RateLimit
	case status == 0, status == 404:
		return trials.Setup
	}
	return trials.Crash
}

// events decodes the lines of out that are events; agents print other things too.
func events[E any](out []byte) (list []E) {
	for line := range strings.Lines(string(out)) {
		var e E
		if strings.HasPrefix(line, "{") && json.Unmarshal([]byte(line), &e, jsontext.AllowInvalidUTF8(true)) == nil {
			list = append(list, e)
		}
	}
	return list
}

// identity changes when the harness would answer differently: its arguments, or
// the content of a script among them.
func (h *Harness) identity() []string {
	id := append([]string{h.Name, h.Model}, h.Args...)
	for _, arg := range h.Args {
		if info, err := os.Stat(arg); err == nil && info.Mode().IsRegular() && info.Size() < 1<<20 {
			script, _ := os.ReadFile(arg)
			id = append(id, string(contracts.Sum(script)))
		}
	}
	return id
}
