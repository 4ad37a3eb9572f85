package try

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"evolve/contracts/fault"
	"evolve/contracts/skill"
	"evolve/internal/lab/check/loader"
	"evolve/internal/lab/run"
	"evolve/internal/lab/run/agents"
	"evolve/internal/lab/run/suites"
	"evolve/internal/lab/skilldir"
	"evolve/internal/lab/skilldir/node"
)

// This file is the check before spending: a test of two versions that the agent
// cannot load, may not open or cannot tell apart would cost its whole budget on ties.

// codexMetadata is where Codex keeps what Claude Code keeps in the frontmatter.
const codexMetadata = "agents/openai.yaml"

// sees reports whether a part can make a difference to the runs.
func sees(r *run.Runner, p part) bool {
	switch {
	case r.Agent.Name == agents.Command:
		return true
	case p.key != "":
		return r.Agent.Heeds(p.key)
	case p.file == codexMetadata:
		return r.Agent.Name == agents.Codex
	}
	return !r.Suite.Only(suites.Opened) // whether a skill is opened is settled before any of it is read
}

// checkSeen refuses changes of which none would reach the agent.
func checkSeen(r *run.Runner, changed []part) error {
	if slices.ContainsFunc(changed, func(p part) bool { return sees(r, p) }) {
		return nil
	}
	refusal := fault.Refuse("unseen-change", "the two versions differ only in %s, which %s never shows to its model", spellParts(changed), r.Agent.Name)
	switch {
	case slices.Contains(changed, part{key: "description"}):
		return refusal.WithHint("Codex lists skills by name alone. To have it show descriptions, end the command with: -- %s", agents.ShowDescriptions)
	case slices.ContainsFunc(changed, func(p part) bool { return p.key == "" && p.file != codexMetadata }):
		return fault.Refuse("unseen-change", "the two versions differ only in %s, and a trigger set tests the name and description", spellParts(changed)).
			WithHint("test the edit on tasks: give --evals a suite with expectations")
	}
	return refusal.WithHint("such an edit cannot change a run, and needs no test in this harness")
}

// checkRunnable refuses versions with a script when the agent, which should be able to run
// commands, cannot. Both arms would do without it, and an edit that broke it or its use would pass.
func checkRunnable(r *run.Runner, versions ...Version) error {
	if r.Agent.NoShell == "" {
		return nil
	}
	var scripts []string
	for _, v := range versions {
		all, err := parts(v)
		if err != nil {
			return err
		}
		for p := range all {
			if p.file != "" && isScript(v.Dir, p.file) {
				scripts = append(scripts, p.file)
			}
		}
	}
	if len(scripts) == 0 {
		return nil
	}
	return fault.Refuse("no-sandbox", "the skill has %s, and the agent could not run it: %s", slices.Min(scripts), r.Agent.NoShell).
		WithHint("set the sandbox up; or, on a disposable machine, do without one: --access full")
}

// isScript reports whether a file of a skill is there to be run, as scripts/.gitkeep and scripts/README.md are not.
func isScript(dir, name string) bool {
	isAside := strings.HasPrefix(path.Base(name), ".") || strings.EqualFold(path.Ext(name), ".md")
	if skilldir.IsScript(name) || strings.HasPrefix(name, "scripts/") && !isAside {
		return true
	}
	content := skilldir.ReadIn(dir, name)
	return content != nil && strings.HasPrefix(content.Text, "#!")
}

// checkUsable refuses a version that the harness would not load, or that its
// model may not open. The warning is for one that loads in part.
func checkUsable(r *run.Runner, v Version, role, otherwise string) (warning string, err error) {
	if v.Snapshot == nil || r.Agent.Name == agents.Command {
		return "", nil
	}
	notLoaded := fault.Refuse("skill-not-loaded", "%s would not load %s", r.Agent.Name, role).WithHint("%s", otherwise)
	definition := skilldir.ReadIn(v.Dir, skill.File)
	if definition == nil {
		return "", notLoaded
	}
	loads, forbidden := loader.Claude(definition, r.Name).Status, ""
	if only, _ := definition.Frontmatter().Fields.Get("disable-model-invocation").Bool(); only {
		forbidden = "disable-model-invocation"
	}
	if r.Agent.Name == agents.Codex {
		loads, forbidden = loader.Codex(definition, r.Name).Status, codexForbids(v.Dir)
	}
	byName := func(c *suites.Case) bool { return agents.Invokes(r.Agent.Name, c.Prompt, r.Name) }
	switch {
	case loads == loader.Rejected || loads == loader.Unseen:
		return "", notLoaded
	case forbidden != "" && !slices.ContainsFunc(r.Suite.Cases, byName):
		call := map[string]string{agents.Claude: "/", agents.Codex: "$"}[r.Agent.Name] + r.Name
		return "", fault.Refuse("skill-not-invocable", "%s sets %s, so the model may not open it, and no prompt calls it by name", role, forbidden).
			WithHint("start the prompts with %s, as a user would", call)
	case loads == loader.Degraded:
		return fmt.Sprintf("%s loads %s with its frontmatter lost or cut; `evolve-lab check` says why", r.Agent.Name, role), nil
	}
	return "", nil
}

func codexForbids(dir string) string {
	content := skilldir.ReadIn(dir, codexMetadata)
	if content == nil {
		return ""
	}
	metadata, _ := node.YAML(content.Text, 1) // Codex ignores a broken one
	if allowed, stated := metadata.Get("policy").Get("allow_implicit_invocation").Bool(); stated && !allowed {
		return "allow_implicit_invocation: false"
	}
	return ""
}
