// Package agents puts one prompt to one agent: Claude Code, Codex or a program
// of the user's. Each run has a home and a work folder of its own, and an
// environment that holds only what it needs.
package agents

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"evolve/contracts"
	"evolve/contracts/fault"
	"evolve/internal/cli"
	"evolve/internal/lab/run/proc"
)

// The harnesses, as --harness spells them.
const (
	Claude  = "claude"
	Codex   = "codex"
	Command = "command"

	Names = "codex, claude or command"
)

// Access says how much an agent may do. Claude Code and Codex enforce it with
// their own sandboxes; nothing confines a Command.
type Access string

// The levels of access.
const (
	Read  Access = "read"
	Write Access = "write" // in its work folder, and run commands there, without the network
	Full  Access = "full"  // all that the user may do
)

// Options choose a harness.
type Options struct {
	Name   string
	Access Access
	Extra  []string // the program itself for Command, and further arguments for the others
	Env    []string // the names of variables to pass on
}

// A Harness is a way to put a prompt to an agent. The prompt always goes to
// standard input, where it cannot be taken for a flag.
type Harness struct {
	Options
	Runtime string // as rows spell it
	SignIn  string // how to give it credentials
	// NoShell says why an agent that may write cannot run commands here, if it cannot.
	NoShell string

	program string
	skills  string   // the folder, under the home, in which the agent finds skills
	passed  []string // the variables that cross into a run, beyond the basic ones
	login   string   // the file that holds the user's sign-in, if we use one
	secrets []string // to be blanked wherever the agent's words are kept
	prepare func(Task) (args, env []string, err error)
	read    func(Task, proc.Exit) Answer
}

// New sets up a harness, and refuses one that could not run.
func New(o Options) (h *Harness, err error) {
	o.Name = strings.ToLower(o.Name)
	switch o.Name {
	case Codex:
		h, err = codex(o)
	case Claude:
		h = claude(o)
	case Command:
		h, err = command(o)
	default:
		err = cli.Usage("--harness is %s", Names)
	}
	if err != nil {
		return nil, err
	}
	if err := h.pass(o.Env); err != nil {
		return nil, err
	}
	program, err := exec.LookPath(h.program)
	if err != nil {
		return nil, fault.Refuse("harness-missing", "%s is not on the PATH, or cannot be run", h.program).
			WithHint("install it, or give a script its interpreter: -- python3 agent.py")
	}
	h.program, err = filepath.Abs(program)
	return h, err
}

// Find names the harness to use when the user names none: Claude Code, unless
// it is missing or only Codex is signed in.
func Find() (string, error) {
	switch {
	case onPath(Claude) && (claudeSignedIn() || !onPath(Codex) || !codexSignedIn()):
		return Claude, nil
	case onPath(Codex):
		return Codex, nil
	}
	return "", fault.Refuse("harness-missing", "neither claude nor codex is on the PATH").
		WithHint("install one and sign in, or bring your own: --run CMD, or --harness command -- PROGRAM")
}

func onPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil && filepath.Base(program) == program
}

// A Task is one prompt, and the place to answer it in.
type Task struct {
	Folder  Folder
	Prompt  string
	Model   string   // "" for the harness's own choice
	Skill   string   // the name under which one is installed at SkillDir; "" for none
	Hidden  []string // absolute paths that the agent must not read
	Timeout time.Duration

	Case   string // these two are told to a Command
	Repeat int
}

// SkillDir returns where a skill must lie for the agent to find it.
func (h *Harness) SkillDir(f Folder, name string) string {
	return filepath.Join(f.Home, filepath.FromSlash(h.skills), name)
}

// maxOutput bounds what a harness may print in one run, events included.
const maxOutput = 16 << 20

// Run has the agent do a task. An agent that fails is an Answer; the error is
// for a cancelled ctx or a fault of this machine.
func (h *Harness) Run(ctx context.Context, t Task) (Answer, error) {
	if h.login != "" {
		t.Hidden = append(slices.Clip(t.Hidden), h.login)
	}
	args, env, err := h.prepare(t)
	if err != nil {
		return Answer{}, err
	}
	result, err := proc.Run(ctx, proc.Command{
		Args: append([]string{h.program}, args...), Dir: t.Folder.Work, Env: append(t.Folder.Environ(h.passed), env...),
		Stdin: []byte(t.Prompt), Timeout: t.Timeout, MaxOutput: maxOutput,
	})
	if err != nil {
		return Answer{}, err
	}
	result.Stderr = []byte(h.Blank(string(result.Stderr))) // before an excerpt can cut a secret in two
	a := h.read(t, result).ended(result)
	a.Model, a.Detail = cmp.Or(a.Model, t.Model), h.Blank(a.Detail)
	h.tidyCalls(a.Calls, t.Folder)
	return a, nil
}

// Identity changes when the harness would answer differently: its arguments, or
// the content of a script among them.
func (h *Harness) Identity() []string {
	id := append([]string{h.Name, string(h.Access), h.program}, h.Extra...)
	for _, arg := range id[2:] {
		if info, err := os.Stat(arg); err == nil && info.Mode().IsRegular() && info.Size() < 1<<20 {
			script, _ := os.ReadFile(arg)
			id = append(id, string(contracts.Sum(script)))
		}
	}
	return id
}
