package evaluators

import (
	"slices"
	"strings"

	"evolve/internal/lab/check/manifest"
	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir"
)

// portability checks the skill's own harness files, and the manifests of the
// plugin that ships it: a skill is only as installable as that plugin.
func portability(s *Subject) (e Evidence) {
	if len(s.Plugins) > 0 && s.Plugins[0].Ships() {
		e = manifests(s)
		if d := s.definition(); s.Publish && d.userOnly() && slices.Contains(s.Plugins[0].Report().Files, manifest.CodexPlugin) {
			e.add(rules.Unpublishable.At(d.path, d.lineOf("disable-model-invocation"), "publishing refuses a skill with `disable-model-invocation`"))
		}
	}
	for _, f := range manifest.CheckInterface(s.Package) {
		e.add(f)
	}
	e.instructionFiles(s)
	return e
}

// PluginGraph returns the evaluator of a folder that has manifests but is no
// skill. Its Subject has only Plugins.
func PluginGraph() []Node { return []Node{{rules.Portability, nil, manifests}} }

func manifests(s *Subject) (e Evidence) {
	plugin := s.Plugins[0]
	report := plugin.Report()
	findings := report.Stops
	if plugin.InScope {
		findings = report.Findings
	}
	for _, f := range findings {
		f.File = plugin.Up() + f.File
		e.add(f)
	}
	e.Loads = report.Loads
	return e
}

func (e *Evidence) instructionFiles(s *Subject) {
	claude := s.File("CLAUDE.md")
	if claude == nil || claude.Link != skilldir.NotLink {
		return
	}
	for _, name := range []string{"AGENTS.md", "GEMINI.md"} {
		f := s.File(name)
		if f == nil || f.Link != skilldir.NotLink {
			continue
		}
		own, shared := f.Content(), claude.Content().Text
		if own.Lines() > 5 && own.Text != shared && !strings.Contains(own.Text, "CLAUDE.md") && !strings.Contains(shared, name) {
			e.add(rules.SplitInstructions.At(name, 1, "%s and CLAUDE.md differ, and neither mentions the other", name))
		}
	}
}
